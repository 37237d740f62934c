import { comment, type Js, join, js, record } from "../../code/js.ts";
import type { ContractStep, RuleStep, Step } from "../../optimize/steps.ts";
import { emitSchema } from "../contract/index.ts";
import type { Block } from "../expression/block.ts";
import { emitLevels, emitUnless } from "../expression/conditions.ts";
import { emitValue } from "../expression/value.ts";
import { emitText, lowerMessage } from "../message.ts";
import { emitDefaultMessage } from "./default-message.ts";

export function introduce(block: Block, step: Step): void {
  if (step.kind === "rule") block.annotate(block.module.origin(step.rule.span));
  block.annotate(comment(`${step.kind} ${step.name}`));
}

/** Adds a block that an error leaves, after reporting it. `head` may put a condition on it. */
function reportingErrors(
  block: Block,
  position: number,
  place: { head?: Js; item?: Js },
  fill: (block: Block) => void,
): void {
  const end = block.module.fresh("rule");
  const body = block.child((cause, detail) => {
    const more = detail ? [place.item ?? js`undefined`, detail] : place.item ? [place.item] : [];
    return js`{ report.error(${join([position, cause(), ...more])}); break ${end}; }`;
  });
  fill(body);
  block.nest(place.head ? js`${end}: ${place.head}` : js`${end}:`, body);
}

function explainContract(block: Block, step: ContractStep, position: number): void {
  emitUnless(block, step.require, (failed) => {
    const { module } = failed;
    const options = { state: step.isState, path: step.isState ? failed.label(step.subject) : undefined };
    const schema = emitSchema(module, step.shape, step.name);
    const subject = emitValue(failed, step.subject);
    const found = (keys?: true): Js =>
      js`${module.runtime("violations")}(${schema}, ${subject}, undefined, ${record({ ...options, keys })})`;
    failed.add(js`for (const { message } of ${found()}) report.fail(${position}, message);`);
    if (step.isState) failed.add(js`for (const { message } of ${found(true)}) report.confide(message);`);
    // The generated validator has the last word, even if no violation could be named.
    failed.add(js`report.refuse(${position});`);
  });
}

/** Reports the first of a rule's alternatives that holds, and otherwise runs `fail`. */
function explainAlternatives(
  block: Block,
  { rule, scope }: RuleStep,
  position: number,
  fail: (block: Block) => void,
): void {
  const end = block.module.fresh("alternatives");
  const body = block.child();
  for (const [at, condition] of (rule.require.kind === "or" ? rule.require.operands : []).entries()) {
    const holds = emitValue(body, scope.typed(condition, "bool"));
    body.add(js`if (${holds}) { report.hold(${position}, ${rule.alternatives?.[at] ?? ""}); break ${end}; }`);
  }
  fail(body);
  block.nest(js`${end}:`, body);
}

/** Adds more to a rule's failure. */
type OnFailure = (block: Block, step: RuleStep) => void;

function explainRule(block: Block, step: RuleStep, position: number, onFailure?: OnFailure): void {
  const { rule, levels, scope } = step;
  const { alternatives } = rule;
  const message = rule.message
    ? lowerMessage(scope, rule.message)
    : alternatives && [`Rule ${step.name} requires one of ${alternatives.join(", ")}`];
  const fail = (text: Js): Js => js`report.fail(${position}, ${text});`;
  const loops = levels.flatMap(({ loop }) => loop ?? []);
  function test(applies: Block): void {
    function report(failed: Block): void {
      if (message) failed.add(fail(emitText(failed, message, { loops, show: js`report.show` })));
      else emitDefaultMessage(failed, step, fail);
      onFailure?.(failed, step);
    }
    if (alternatives) explainAlternatives(applies, step, position, report);
    else if (message || onFailure) emitUnless(applies, step.require, report);
    else emitDefaultMessage(applies, step, fail);
  }
  emitLevels(block, levels, test, (body, rest) =>
    reportingErrors(body, position, { item: loops[0] && body.valueOf(loops[0].index) }, rest),
  );
}

/** Tells `report` of every failure and error in the step. */
export function emitExplanation(
  block: Block,
  step: Step,
  position: number,
  mayBeSkipped: boolean,
  onFailure?: OnFailure,
): void {
  block.frame.purpose = "explain";
  introduce(block, step);
  const head = mayBeSkipped ? js`if (report.runs(${position}))` : undefined;
  reportingErrors(block, position, { head }, (body) => {
    if (step.kind === "contract") explainContract(body, step, position);
    else if (step.command) body.add(js`report.decided(${position}, ${emitValue(body, step.command.decision)});`);
    else explainRule(body, step, position, onFailure);
  });
}
