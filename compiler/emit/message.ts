import { isSecretName, SECRET, show as showValue } from "../../runtime/values/show.ts";
import { data, type Js, join, js } from "../code/js.ts";
import type { Message } from "../ir/program.ts";
import { soften } from "../optimize/absence.ts";
import { unchecked } from "../optimize/graph.ts";
import type { Lowering } from "../optimize/lower.ts";
import { isMeasure, type Loop, type Node, operands } from "../optimize/node.ts";
import { sources } from "../optimize/origin.ts";
import { secretNames } from "./contract/index.ts";
import type { Block } from "./expression/block.ts";
import { emitIfPossible } from "./expression/branches.ts";

export interface TextOptions {
  /** The loops around the message, whose items are as secret as their lists. */
  readonly loops?: readonly Loop[];
  /** The author did not ask for these values, so a usual name for a secret counts like `@secret`. */
  readonly isDefault?: boolean;
  /** What prints a value, if not the runtime's `show`. */
  readonly show?: Js;
}

/** The node, and all that `next` leads to from it. */
function closure(root: Node, loops: readonly Loop[], next: (node: Node) => readonly Node[]): Node[] {
  const reached = new Set([root]);
  for (const node of reached) {
    for (const each of next(node)) reached.add(each);
    for (const { item, list } of loops) if (item === node) reached.add(list);
  }
  return [...reached];
}

/** A length or a yes or no gives no secret away. */
const contents = (node: Node): readonly Node[] => (node.kind === "compare" || isMeasure(node) ? [] : sources(node));

/** A message never changes a decision, so a value in it that cannot be computed is only missing. */
export const emitShown = (block: Block, node: Node): Js => emitIfPossible(block, soften(block.frame.graph, node));

function emitPart(block: Block, node: Node, { loops = [], isDefault, show }: TextOptions): Js {
  const { module } = block;
  if (node.kind === "literal") return js`${showValue(node.value)}`;
  const typed = closure(node, loops, operands).filter((each) => each.kind === "typed");
  const secrets = [...new Set(typed.flatMap(({ to }) => secretNames(module, to)))];
  const isSecret = (name: string): boolean => (isDefault ? isSecretName(name, secrets) : secrets.includes(name));
  const value = emitShown(block, node);
  const hidden = js`(${value} === undefined ? "missing" : ${SECRET})`;
  const origins = closure(node, loops, contents);
  if (origins.some((each) => each.kind === "field" && isSecret(each.name))) return hidden;

  const declared = secrets.length > 0 ? [module.constant("secrets", data(secrets))] : [];
  const shown = js`${show ?? module.runtime("show")}(${join([value, ...declared])})`;
  const doubt = isDefault && doubtAbout(unchecked(node), origins);
  if (!doubt) return shown;
  const [test, subject] = doubt;
  return js`(${module.runtime(test)}(${join([emitShown(block, subject), ...declared])}) ? ${hidden} : ${shown})`;
}

/** Where only the data can tell whether a value is secret: which function of the runtime to ask, and about what. */
function doubtAbout(path: Node, origins: readonly Node[]) {
  if (path.kind === "index") return ["isSecretName", path.index] as const;
  if (path.kind === "field" && path.name === "value") return ["isSecretPair", path.of] as const;
  const values = origins.find((each) => each.kind === "builtin" && each.name === "values");
  const [object] = values && path.kind !== "field" ? operands(values) : [];
  return object && (["hasSecretField", object] as const);
}

export function emitText(block: Block, parts: readonly (string | Node)[], options: TextOptions = {}): Js {
  const pieces = parts.map((part) => (typeof part === "string" ? part : emitPart(block, part, options)));
  return pieces.length === 0 ? js`""` : join(pieces, js` + `);
}

export const lowerMessage = (scope: Lowering, message: Message): (string | Node)[] =>
  message.map((part) => (typeof part === "string" ? part : scope.value(part)));
