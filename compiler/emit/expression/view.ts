import { data, type Js, js, lines, record } from "../../code/js.ts";
import type { Node, NodeOf, RowStep } from "../../optimize/node.ts";
import { Block, Frame } from "./block.ts";
import { emitGuard } from "./conditions.ts";
import { emitValue } from "./value.ts";

const emitted = new WeakMap<Node, Js>();

function emitRow({ module, graph }: Frame, steps: readonly RowStep[]): Js {
  // The scan that runs in the view's place says what is wrong.
  const body = new Block(new Frame(module, graph, []), () => js`return new ${module.runtime("Fault")}("");`);
  let current = js`item`;
  for (const [kind, node] of steps) {
    if (kind === "item") body.bind(node, current);
    else if (kind === "test") emitGuard(body, node, js`return undefined;`);
    else if (kind === "key") body.add(js`keys.push(${emitValue(body, node)});`);
    else current = body.constant("value", emitValue(body, node));
  }
  return module.add("row", (name) =>
    lines([js`function ${name}(item, keys) {`, body.code(), js`return ${current};`, js`}`]),
  );
}

/** The name of a `ViewDefinition`. A session keeps one view for each. */
export function emitView(frame: Frame, node: NodeOf<"view">): Js {
  let name = emitted.get(node);
  if (!name) {
    const { steps, flattenedAt } = node;
    const row = steps.length > 0 ? emitRow(frame, steps.slice(0, flattenedAt)) : undefined;
    const part = flattenedAt === undefined ? undefined : emitRow(frame, steps.slice(flattenedAt));
    const definition = record({ source: node.over, tools: data(node.tools), row, part, purpose: node.purpose });
    name = frame.module.constant("view", definition);
    emitted.set(node, name);
  }
  return name;
}
