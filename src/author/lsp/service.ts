// Nothing that this file reaches needs Node or a connection, so it bundles for a browser as it is.
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  type CompletionItem,
  type Diagnostic,
  type Hover,
  type Location,
  type Position,
  TextEdit,
} from "vscode-languageserver-types";
import { format } from "../../../grammar/format/index.ts";
import { memoryResolver, normalizePath } from "../../system/memory-resolver.ts";
import { complete } from "./completion/index.ts";
import { definition } from "./definition.ts";
import { diagnosticsOf } from "./diagnostics.ts";
import { hover } from "./hover.ts";
import { compilerCopy, type View, Workspace } from "./workspace.ts";

/** What an editor asks about one document, answered in the protocol's own types. */
export class Service {
  readonly #workspace: Workspace;
  readonly #document: TextDocument;

  constructor(workspace: Workspace, document: TextDocument) {
    this.#workspace = workspace;
    this.#document = document;
  }

  get #view(): View {
    return this.#workspace.view(this.#document);
  }

  #offset(position: Position): number {
    return compilerCopy(this.#document).offsetAt(position);
  }

  diagnostics(): Diagnostic[] {
    return diagnosticsOf(this.#view);
  }

  complete(position: Position): CompletionItem[] {
    return complete(this.#workspace, this.#document, position);
  }

  hover(position: Position): Hover | null {
    return hover(this.#view, this.#offset(position));
  }

  definition(position: Position): Location | null {
    return definition(this.#view, this.#offset(position));
  }

  format(): TextEdit[] {
    const document = this.#document;
    const text = document.getText();
    const { formatted } = format(document.uri, text);
    const whole = { start: document.positionAt(0), end: document.positionAt(text.length) };
    return formatted === text ? [] : [TextEdit.replace(whole, formatted)];
  }
}

/** The service for a text in memory, which may import the shipped rulesets and `files`. A file's URI is its path. */
export function serviceFor(
  text: string,
  { path = "policy.shield", files = {} }: { path?: string; files?: Readonly<Record<string, string>> } = {},
): Service {
  const document = TextDocument.create(normalizePath(path), "shield", 0, text);
  const { resolve } = memoryResolver({ ...files, [path]: text });
  const workspace = new Workspace({
    open: () => [document],
    pathOf: (uri) => uri,
    uriOf: (each) => each,
    locate: (specifier, fromPath) => resolve(specifier, fromPath).path,
    read: (each) => resolve(each, each),
    policies: () =>
      Object.keys(files)
        .filter((each) => each.endsWith(".shield"))
        .map(normalizePath),
  });
  return new Service(workspace, document);
}
