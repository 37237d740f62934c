import { type Js, js } from "../../code/js.ts";
import { hasDefaults } from "../../ir/shapes.ts";
import { isCostly, type Node, operands, readsOnly } from "../../optimize/node.ts";
import type { Block } from "./block.ts";

/** A shared node with more operations than this is written once, as a function, and not at each of its uses. */
const MAX_REPEATED_WEIGHT = 100;

const weights = new WeakMap<Node, number>();

/** How many operations it takes to write the node out, at worst. */
function weight(node: Node): number {
  const total =
    weights.get(node) ?? operands(node).reduce((sum, part) => sum + (isOutlined(part) ? 1 : weight(part)), 1);
  weights.set(node, total);
  return total;
}

/** Without this, a chain of `let b = c ? a * 2 : a` would double the code at each link. */
export const isOutlined = (node: Node): boolean =>
  node.uses > 1 && node.depth > 3 && weight(node) > MAX_REPEATED_WEIGHT;

/** Mostly quick, but as slow as their operands are large. */
const UNBOUNDED = new Set(["equals", "inList", "position", "empty"]);

function isWorthKeeping(block: Block, node: Node, lasts: boolean): boolean {
  if (isOutlined(node) || (UNBOUNDED.has(node.kind) && block.repeats(node))) return true;
  const isAsGiven = node.kind === "typed" && (block.frame.unfilled?.has(node) || !hasDefaults(block.module, node.to));
  if (!isCostly(node) || isAsGiven) return false;
  return lasts || node.uses > 1 || block.repeats(node);
}

/**
 * Computes a node at most once: for each anchored state if it reads nothing else, and otherwise for each value of
 * the loop variables in it. That still happens where it is first needed, so no error moves or is skipped.
 */
export function memoize<Parts extends readonly Js[]>(
  block: Block,
  node: Node,
  form: string,
  compute: (block: Block) => Parts,
): Parts {
  const { graph, record, purpose } = block.frame;
  const lasts = record !== undefined && node.free.size === 0 && readsOnly(node, "state");
  if (!graph.optimize || purpose === "state" || !isWorthKeeping(block, node, lasts)) return compute(block);

  const home = block.home(node);
  const slot = (part: number | string, hint: string): Js =>
    lasts ? record.slot(node, `${form}${node.id} ${part}`, hint) : home.slot(`${form}${node.id} ${part}`, hint);
  const fillSlots = (body: Block): { slots: Js[]; sign: Js } => {
    const slots = compute(body).map((part, position) => {
      const kept = slot(position, node.kind);
      body.add(js`${kept} = ${part};`);
      return kept;
    });
    // An empty slot is the sign that nothing is there yet, unless the value itself may be missing.
    const sign = node.optional && node.kind !== "lookup" ? slot("done", "done") : (slots[0] as Js);
    if (sign !== slots[0]) body.add(js`${sign} = true;`);
    return { slots, sign };
  };

  // An explanation goes on to the next item after an error, which would meet the same error by the same work.
  const keepsError = purpose === "explain" && block.repeats(node);
  const error = (): Js => home.slot(`${form}${node.id} error`, "error");
  const end = keepsError ? block.module.fresh("once") : undefined;
  const first = block.child(
    end && ((cause, detail) => js`{ ${error()} = [${cause()}, ${detail ?? js`undefined`}]; break ${end}; }`),
  );
  const failuresBefore = block.frame.failures;
  const callOutlined = (): ReturnType<typeof fillSlots> => {
    const { name, filled } = home.once(node, `outlined${form}`, () => {
      const body = home.child((cause) => js`return ${cause()};`);
      const outlined = { name: block.module.fresh("compute"), filled: fillSlots(body) };
      home.nest(js`function ${outlined.name}()`, body);
      return outlined;
    });
    const cause = first.constant("cause", js`${name}()`);
    first.failIf(js`${cause} !== undefined`, () => cause);
    return filled;
  };
  const { slots, sign } = isOutlined(node) ? callOutlined() : fillSlots(first);
  if (end && block.frame.failures > failuresBefore) {
    block.nest(js`${end}: if (${sign} === undefined && ${error()} === undefined)`, first);
    block.failIf(js`${error()} !== undefined`, () => js`${error()}[0]`, js`${error()}[1]`);
  } else block.nest(js`if (${sign} === undefined)`, first);
  return slots as readonly Js[] as Parts;
}
