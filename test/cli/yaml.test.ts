import { expect, test } from "vitest";
import { parseYaml } from "../../compiler/yaml.ts";
import { scratch, shield } from "../support/index.ts";

test.each([
  [
    "a: [1, -0.5, 1e3, 0x1F, true, ~, 512Mi, 2031-05-01, 'no']",
    { a: [1, -0.5, 1000, 31, true, null, "512Mi", "2031-05-01", "no"] },
  ],
  ["\uFEFF---\r\n# note\r\na: |\r\n  x\r\n  y\r\n\r\n---\r\n", { a: "x\ny\n" }],
  ["a: 1 # note\rb: 2", { a: 1, b: 2 }],
  ["on: 1\n80: a\n1.10: b\nempty:", { on: 1, 80: "a", "1.10": "b", empty: null }],
  ["a: &base { x: 1, z: 2 }\nb:\n  <<: *base\n  z: 3", { a: { x: 1, z: 2 }, b: { x: 1, z: 3 } }],
  ["__proto__: { a: !!str yes }", JSON.parse('{ "__proto__": { "a": "yes" } }')],
])("reads %j", (text, value) => expect(JSON.stringify(parseYaml(text))).toBe(JSON.stringify(value)));

const LAUGHS = Array.from({ length: 9 }, (_, at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`);

test.each([
  ...["yes", "Off", "n", "0644", "0o17", "1_000", "22:22", "0b11"].map((it) => [
    `a: ${it}`,
    "line 1: YAML 1.1 and 1.2",
  ]),
  ["a: 1\na: 2", "line 2: an object repeats a key"],
  ["1: a\n'1': b", "repeats a key"],
  ["a: 1\n---\nb: 2", "line 3: a second document"],
  ["# nothing", "no value"],
  ["a: .inf", "infinity"],
  ["a: 9007199254740993", "too large"],
  ["a: !Ref b", "tag"],
  ["a: !!binary aGk=", "tag"],
  ["[a]: 1", "plain text"],
  ["a: &a [*a]", "after the whole of its anchor"],
  ["a: &a { x: 1 }\nb: { x: 2, <<: *a }", "before the keys"],
  ["a: {{ .Values.a }}", "plain text"],
  ["a:\n\tb: 1", "line 2"],
  [["a0: &a0 1", ...LAUGHS].join("\n"), "aliases add more than"],
  [`${"[".repeat(300)}${"]".repeat(300)}`, "nest more than 256"],
])("refuses %j", (text, reason) => expect(() => parseYaml(text)).toThrow(reason));

test("proposals, states and fixtures may be YAML", () => {
  const cwd = scratch({
    "p.shield": `ruleset r(p, s) { rule a { require any { small: quantity(p.memory) <= quantity(s.most) } } }
      test "t" { expect r(yaml("./pod.yaml"), json("./state.yml")).valid }`,
    "pod.yaml": "memory: 512Mi\n",
    "state.yml": "most: 1Gi\n",
    "odd.yaml": "memory: 512Mi\nprivileged: yes\n",
  });
  const judge = (proposal: string) =>
    shield(["eval", "p.shield", "--proposal", proposal, "--state", "state.yml"], { cwd });
  expect(judge("pod.yaml")).toMatchObject({ status: 0, stdout: "allow (r)\n  a: small held\n" });
  expect(judge("odd.yaml")).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("odd.yaml cannot be used: line 2"),
  });
  expect(shield(["test", "p.shield"], { cwd }).status).toBe(0);
});
