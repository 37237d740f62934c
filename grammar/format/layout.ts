// The shapes that expressions, types and declarations share. Each takes its tokens from the cursor as it is called.
import { builders } from "prettier/doc";
import type { Cursor, Doc } from "./cursor.ts";

const { fill, group, hardline, ifBreak, indent, line, softline } = builders;

type Print<Item> = (item: Item, cursor: Cursor) => Doc;

/** Two brackets with `inside` between them. When the group breaks, `edge` gives each bracket its own line. */
export function enclosed(cursor: Cursor, edge: Doc, inside?: () => Doc, id?: symbol): Doc {
  const open = cursor.token();
  const body = inside ? [cursor.gap(edge), inside()] : "";
  const comments = cursor.lastComments();
  const end = comments ? hardline : inside ? edge : "";
  return group([open, indent([body, comments ?? ""]), end, cursor.token()], { id });
}

/** Items with their commas, alternating with the gaps between them. */
export function commaSeparated<Item>(items: readonly Item[], cursor: Cursor, print: Print<Item>, end: Doc = ""): Doc[] {
  return items.flatMap((item, index) =>
    index === items.length - 1 ? [[print(item, cursor), end]] : [[print(item, cursor), ","], cursor.gap(line)],
  );
}

/** Items without brackets, as many to a line as fit. */
export function wrapped<Item>(items: readonly Item[], cursor: Cursor, print: Print<Item>): Doc {
  const parts = commaSeparated(items, cursor, print);
  return items.length > 1 ? indent(fill(parts)) : parts;
}

/** Items in brackets: all on one line, or else one to a line, or with `packed` as many to a line as fit. */
export function bracketed<Item>(items: readonly Item[], cursor: Cursor, print: Print<Item>, packed = false): Doc {
  if (items.length === 0) return enclosed(cursor, "");
  const groupId = Symbol("brackets");
  const inside = (): Doc => {
    const parts = commaSeparated(items, cursor, print, ifBreak(",", "", { groupId }));
    return packed ? fill(parts) : parts;
  };
  return enclosed(cursor, cursor.peek() === "{" ? line : softline, inside, groupId);
}

/** Members in braces, one to a line. */
export function block<Member>(members: readonly Member[], cursor: Cursor, print: Print<Member>): Doc {
  const lines = (): Doc =>
    members.map((member, index) => [index > 0 ? cursor.gap(hardline, "kept") : "", print(member, cursor)]);
  return enclosed(cursor, hardline, members.length > 0 ? lines : undefined);
}

export const printToken: Print<unknown> = (_, cursor) => cursor.token();
