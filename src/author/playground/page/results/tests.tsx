import type { JSX } from "preact";
import { plural } from "../../../../../runtime/values/show.ts";
import type { RuleView } from "../../engine/outcome.ts";
import type { Branching, TestsView, TestView } from "../../engine/tests.ts";
import { Banner, Hint, Name, Section, Sign, visible } from "./parts.tsx";

export const passes = ({ failures }: TestView): boolean => failures.length === 0;
const isCovered = ({ ways }: Branching): boolean => ways.every(({ wasSeen }) => wasSeen);

/** For the margin: each test, and each gap in the coverage. */
export const signsOf = ({ tests, coverage }: TestsView): RuleView[] => [
  ...tests.map(
    (test): RuleView => ({ name: test.title, at: test.at, status: passes(test) ? "passed" : "deny", messages: [] }),
  ),
  ...coverage.map(
    (item): RuleView => ({
      name: item.name,
      at: item.at,
      status: isCovered(item) ? "passed" : "warn",
      messages: item.ways.map(({ label, wasSeen }) => `${wasSeen ? "" : "never "}${label} in a test`),
    }),
  ),
];

const Test = ({ test }: { test: TestView }): JSX.Element => (
  <li class="row">
    <Sign status={passes(test) ? "passed" : "deny"} />
    <div>
      <Name name={test.title} at={test.at} isProse />
      {test.failures.map(({ source, at, message, values }) => (
        <div class="failure">
          {source && <Name name={`expect ${source}`} at={at} />}
          <p>{visible(message)}</p>
          {values.map(({ label, text }) => (
            <p class="value">{visible(label === text ? `compared with ${text}` : `${label}: ${text}`)}</p>
          ))}
        </div>
      ))}
    </div>
  </li>
);

function Coverage({ coverage }: Pick<TestsView, "coverage">): JSX.Element {
  const covered = coverage.filter(isCovered).length;
  return (
    <Section title="Coverage">
      <p class="meter">
        <progress value={covered} max={coverage.length} aria-label="Coverage" />
        <span>
          {covered} of {coverage.length} rules and conditions seen to go both ways
        </span>
      </p>
      <ul class="box rows">
        {coverage.map((item) => (
          <li class={`row ${item.kind}`}>
            <Sign status={isCovered(item) ? "passed" : "warn"} word={isCovered(item) ? "covered" : "not covered"} />
            <div>
              <Name name={item.name} at={item.at} />
            </div>
            {item.ways.map(({ label, wasSeen }) => (
              <span class={wasSeen ? "chip" : "chip warn"}>{wasSeen ? label : `never ${label}`}</span>
            ))}
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Tests({ view: { tests, coverage } }: { view: TestsView }): JSX.Element {
  if (tests.length === 0) {
    return (
      <Hint>
        This policy has no tests. Write one as <code>{'test "title" { expect … }'}</code>.
      </Hint>
    );
  }
  const failed = tests.filter((test) => !passes(test)).length;
  return (
    <>
      <Banner tone={failed > 0 ? "deny" : "allow"} word={failed > 0 ? "fail" : "pass"}>
        {plural(tests.length - failed, "test")} passed, {failed} failed
      </Banner>
      <ul class="box rows">
        {tests.map((test) => (
          <Test test={test} />
        ))}
      </ul>
      {coverage.length > 0 && <Coverage coverage={coverage} />}
    </>
  );
}
