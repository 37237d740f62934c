import { comment, type Js, js, record } from "../../code/js.ts";
import type { ContractStep, RuleStep, Step } from "../../optimize/steps.ts";
import { emitSchema } from "../contract/index.ts";
import type { Block } from "../expression/block.ts";
import { emitGuard, emitUnless, emitWhen } from "../expression/conditions.ts";
import { emitLoop } from "../expression/loops.ts";
import { emitValue } from "../expression/value.ts";
import { emitText, lowerMessage } from "../function.ts";
import { defaultMessage } from "./default-message.ts";

function introduce(block: Block, step: Step): void {
  if (step.kind === "rule") block.add(block.module.origin(step.rule.span));
  block.add(comment(`${step.kind} ${step.name}`));
}

/** Returns false at the first failure or error. Later steps reuse all that this one loaded and checked. */
export function emitCheck(block: Block, step: Step): void {
  introduce(block, step);
  const { loop, when }: Partial<RuleStep> = step.kind === "rule" ? step : {};
  const test = (body: Block): void =>
    emitWhen(body, when, (inner) => emitGuard(inner, step.require, js`return false;`));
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
  const item = place.item ? js`, ${place.item}` : js``;
  const body = block.child((cause) => js`{ report.error(${position}, ${cause()}${item}); break ${end}; }`);
  fill(body);
  block.nest(place.head ? js`${end}: ${place.head}` : js`${end}:`, body);
}

function explainContract(block: Block, step: ContractStep, position: number): void {
  emitUnless(block, step.require, (failed) => {
    const { module } = failed;
    const options = record({ state: step.isState, path: step.isState ? failed.label(step.subject) : undefined });
    const schema = emitSchema(module, step.shape, step.name);
    const found = js`${module.runtime("violations")}(${schema}, ${emitValue(failed, step.subject)}, undefined, ${options})`;
    failed.add(js`for (const { message } of ${found}) report.fail(${position}, message);`);
    // The generated validator has the last word, even if no violation could be named.
    failed.add(js`report.refuse(${position});`);
  });
}

function explainRule(block: Block, step: RuleStep, position: number): void {
  const { rule, loop, scope } = step;
  const message = rule.message ? lowerMessage(scope, rule.message) : defaultMessage(step, scope.graph.declarations);
  const test = (body: Block): void =>
    emitWhen(body, step.when, (applies) =>
      emitUnless(applies, step.require, (failed) =>
        failed.add(js`report.fail(${position}, ${emitText(failed, message)});`),
      ),
    );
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
