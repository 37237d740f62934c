import { type Location, TextEdit, type WorkspaceEdit } from "vscode-languageserver-types";
import type { Diagnostic, Span } from "../../../grammar/diagnostic.ts";
import { nodesAt } from "../../../grammar/walk.ts";
import { isShipped } from "../../system/memory-resolver.ts";
import { isSamePlace, type Occurrence, occurrenceAt, occurrencesIn, pathsFrom } from "./occurrences.ts";
import type { View, Workspace } from "./workspace.ts";

/** Says why a name cannot be changed. */
export class RenameError extends Error {}

const textAt = ({ sources }: View, { file, start, end }: Span): string => sources.get(file)?.slice(start, end) ?? "";

const usesIn = (view: View, declared: Span): Occurrence[] =>
  occurrencesIn(view).filter((each) => isSamePlace(each.declared, declared));

/** Where the name at an offset is declared, or the start of the file that a path there names. */
export function definition(view: View, offset: number): Location | null {
  const [node] = nodesAt(view.file, offset);
  const file = node?.kind === "literal" && typeof node.value === "string" ? view.imports.get(node.value) : undefined;
  const span = file ? { file, start: 0, end: 0 } : occurrenceAt(view, offset)?.declared;
  return span ? view.locate(span) : null;
}

function isField({ tables }: View, declared: Span): boolean {
  const home = tables.files.get(declared.file);
  return home !== undefined && nodesAt(home, declared.start)[1]?.kind === "field";
}

/** The files that may name the same thing, by its own name or by the one that it has here. */
function viewsFor(workspace: Workspace, view: View, { span, declared }: Occurrence): View[] {
  // A file may hand a value to another's function without naming its fields.
  const words = isField(view, declared) ? [""] : [textAt(view, span), textAt(view, declared)];
  return workspace.viewsThatMention(words, view).filter(({ sources }) => sources.has(declared.file));
}

export function references(workspace: Workspace, view: View, offset: number, withDeclaration: boolean): Location[] {
  const target = occurrenceAt(view, offset);
  if (!target) return [];
  return viewsFor(workspace, view, target).flatMap((each) =>
    usesIn(each, target.declared)
      .filter(({ span, declared }) => withDeclaration || !isSamePlace(span, declared))
      .map(({ span }) => each.locate(span)),
  );
}

/** The name at an offset, if it is the author's to change. Throws `RenameError`. */
export function renameTarget(view: View, offset: number): Occurrence {
  const target = occurrenceAt(view, offset);
  if (!target) throw new RenameError("Only a name that a policy declares can be renamed.");
  const { span, declared } = target;
  const isInstalled = isShipped(declared.file) || /[/\\]node_modules[/\\]/.test(declared.file);
  if (isInstalled && textAt(view, span) === textAt(view, declared))
    throw new RenameError("This name is declared in an installed package.");
  return target;
}

const errorsIn = ({ diagnostics }: View): Diagnostic[] => diagnostics.filter(({ severity }) => severity === "error");

function placeOf(view: View, span: Span): string {
  const { uri, range } = view.locate(span);
  return `${decodeURIComponent(uri.slice(uri.lastIndexOf("/") + 1))}:${range.start.line + 1}`;
}

/** A use that was missed would change what the policy decides. */
function refuseIfUsesMayHide(view: View, { declared }: Occurrence, name: string): void {
  const broken = view.file.declarations.find(({ damaged, span }) => damaged && textAt(view, span).includes(name));
  if (broken) throw new RenameError(`Mend the syntax error in ${placeOf(view, broken.span)} first.`);
  if (!isField(view, declared)) return;
  const policies = [...view.tables.files.values()].filter(({ path }) => !isShipped(path));
  const known = new Set([...view.tables.symbols.keys()].map(({ span }) => `${span.file}:${span.start}`));
  for (const [node, parent] of pathsFrom(
    policies.flatMap((file) => file.declarations.filter(({ kind }) => kind !== "test")),
  )) {
    const isRead = node.kind === "name" ? parent?.kind === "member" : parent?.kind === "index" || parent?.kind === "in";
    const text = node.kind === "name" ? node.text : node.kind === "literal" && node.value;
    if (isRead && text === name && !known.has(`${node.span.file}:${node.span.start}`))
      throw new RenameError(
        `\`${name}\` in ${placeOf(view, node.span)} may or may not be this field. Give its owner a type first.`,
      );
  }
}

interface Edit {
  readonly span: Span;
  readonly text: string;
}

const applied = (text: string, edits: readonly Edit[]): string =>
  edits.reduceRight((result, { span, text }) => result.slice(0, span.start) + text + result.slice(span.end), text);

/** Changes each use that is spelt the same, so a name that was imported `as` another keeps that. Throws `RenameError`. */
export function rename(workspace: Workspace, view: View, offset: number, newName: string): WorkspaceEdit {
  const target = renameTarget(view, offset);
  if (!/^[A-Za-z_]\w*$/.test(newName)) throw new RenameError("A name has only ASCII letters, digits and `_`.");
  const name = textAt(view, target.span);
  const spelling = { key: `${newName}: ${name}`, value: `${name}: ${newName}`, whole: newName };
  const files = viewsFor(workspace, view, target).map((before) => {
    refuseIfUsesMayHide(before, target, name);
    const uses = usesIn(before, target.declared);
    const edits = uses
      .filter(({ span }) => textAt(before, span) === name)
      .map(({ span, half = "whole" as const }): Edit => ({ span, text: spelling[half] }));
    return { before, uses, edits };
  });

  // The files are checked as they would be: the new name may be taken, reserved, or hide another.
  const texts = new Map(files.map(({ before: { file }, edits }) => [file.path, applied(file.text, edits)]));
  const home = files.find(({ before }) => before.file.path === target.declared.file);
  const earlier = home?.edits.filter(({ span }) => span.start < target.declared.start) ?? [];
  const shift = earlier.reduce((sum, { text }) => sum + text.length - name.length, 0);
  const moved = { ...target.declared, start: target.declared.start + shift };
  for (const { before, uses } of files) {
    const after = workspace.check(before.file.path, texts);
    const known = new Set(errorsIn(before).map(({ message }) => message.replaceAll(name, newName)));
    const error = errorsIn(after).find(({ message }) => !known.has(message.replaceAll(name, newName)));
    if (error)
      throw new RenameError(`In ${placeOf(after, error.labels[0].span)}, that would be an error: ${error.message}.`);
    if (usesIn(after, moved).length !== uses.length)
      throw new RenameError(`\`${newName}\` already means something else there.`);
  }

  const changes: Record<string, TextEdit[]> = {};
  for (const { before, edits } of files) {
    for (const { span, text } of edits) {
      const { uri, range } = before.locate(span);
      changes[uri] ??= [];
      changes[uri].push(TextEdit.replace(range, text));
    }
  }
  return { changes };
}
