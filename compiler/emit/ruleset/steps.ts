import { comment, type Js, join, js, record } from "../../code/js.ts";
import type { ContractStep, RuleStep, Step } from "../../optimize/steps.ts";
import { emitSchema } from "../contract/index.ts";
import type { Block } from "../expression/block.ts";
import { emitGuard, emitUnless, emitWhen } from "../expression/conditions.ts";
import { emitLoop } from "../expression/loops.ts";
import { emitValue } from "../expression/value.ts";
import { emitText, lowerMessage } from "../message.ts";
import { emitDefaultMessage } from "./default-message.ts";

function introduce(block: Block, step: Step): void {
  if (step.kind === "rule") block.add(block.module.origin(step.rule.span));
  block.add(comment(`${step.kind} ${step.name}`));
}

export function readsState(step: Step): boolean {
  const { loop, when }: Partial<RuleStep> = step.kind === "rule" ? step : {};
  return [step.require, loop?.list, when].some((node) => node?.reads.has("state"));
}

/** Returns at the first failure or error. Later steps reuse all that this one loaded and checked. */
export function emitCheck(block: Block, step: Step): void {
  introduce(block, step);
  const { loop, when }: Partial<RuleStep> = step.kind === "rule" ? step : {};
  const leave = step.kind === "contract" && readsState(step) ? js`return;` : js`return false;`;
  const test = (body: Block): void => emitWhen(body, when, (inner) => emitGuard(inner, step.require, leave));
  if (loop) emitLoop(block, loop, test);
  else test(block);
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

function explainRule(block: Block, step: RuleStep, position: number): void {
  const { rule, loop, scope } = step;
  const message = rule.message && lowerMessage(scope, rule.message);
  const fail = (text: Js): Js => js`report.fail(${position}, ${text});`;
  const options = { loops: loop ? [loop] : [], show: js`report.show` };
  const test = (body: Block): void =>
    emitWhen(body, step.when, (applies) => {
      if (message) emitUnless(applies, step.require, (failed) => failed.add(fail(emitText(failed, message, options))));
      else emitDefaultMessage(applies, step, fail);
    });
  if (loop) emitLoop(block, loop, (body, _item, index) => reportingErrors(body, position, { item: index }, test));
  else test(block);
}

/** Tells `report` of every failure and error in the step. */
export function emitExplanation(block: Block, step: Step, position: number, mayBeSkipped: boolean): void {
  block.frame.compact = true;
  introduce(block, step);
  const head = mayBeSkipped ? js`if (report.runs(${position}))` : undefined;
  reportingErrors(block, position, { head }, (body) =>
    step.kind === "contract" ? explainContract(body, step, position) : explainRule(body, step, position),
  );
}
