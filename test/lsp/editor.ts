import { join } from "node:path";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import {
  type CompletionItem,
  createConnection,
  createMessageConnection,
  type Diagnostic,
  type MessageConnection,
  type Position,
  type PublishDiagnosticsParams,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { serve } from "../../src/author/lsp/server.ts";

/** Marks the cursor in a text. */
export const CURSOR = "‸";

/** An editor's side of the protocol. */
export class Editor {
  readonly rpc: MessageConnection;
  readonly #folder: string;
  readonly #waiting = new Map<string, (diagnostics: Diagnostic[]) => void>();
  #version = 0;

  constructor(folder: string, fromServer: Readable, toServer: Writable) {
    this.#folder = folder;
    this.rpc = createMessageConnection(new StreamMessageReader(fromServer), new StreamMessageWriter(toServer));
    this.rpc.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }: PublishDiagnosticsParams) =>
      this.#waiting.get(uri)?.(diagnostics),
    );
    this.rpc.listen();
  }

  /** With a server inside this process, which counts towards coverage. */
  static async start(folder: string, capabilities = {}): Promise<Editor> {
    const [toServer, fromServer] = [new PassThrough(), new PassThrough()];
    serve(createConnection(new StreamMessageReader(toServer), new StreamMessageWriter(fromServer)));
    const editor = new Editor(folder, fromServer, toServer);
    await editor.initialize(capabilities);
    return editor;
  }

  initialize(capabilities = {}): Promise<unknown> {
    return this.rpc.sendRequest("initialize", { processId: null, rootUri: null, capabilities });
  }

  uri(name: string): string {
    return name.includes(":") ? name : pathToFileURL(join(this.#folder, name)).href;
  }

  /** The next diagnostics that are published for a file. */
  diagnostics(name: string): Promise<Diagnostic[]> {
    return new Promise((resolve) => this.#waiting.set(this.uri(name), resolve));
  }

  #notify(method: string, name: string, document = {}, more = {}): Promise<Diagnostic[]> {
    const textDocument = { uri: this.uri(name), version: ++this.#version, ...document };
    void this.rpc.sendNotification(`textDocument/${method}`, { textDocument, ...more });
    return this.diagnostics(name);
  }

  open(name: string, text: string): Promise<Diagnostic[]> {
    return this.#notify("didOpen", name, { languageId: "shield", text });
  }

  replace(name: string, start: Position, end: Position, text: string): Promise<Diagnostic[]> {
    return this.#notify("didChange", name, {}, { contentChanges: [{ range: { start, end }, text }] });
  }

  close(name: string): Promise<Diagnostic[]> {
    return this.#notify("didClose", name);
  }

  request<Result>(method: string, name: string, more = {}): Promise<Result> {
    return this.rpc.sendRequest(`textDocument/${method}`, { textDocument: { uri: this.uri(name) }, ...more });
  }

  /** Opens a text, and asks about the place that `CURSOR` marks. */
  async ask<Result>(method: string, marked: string): Promise<Result> {
    const text = marked.replace(CURSOR, "");
    const position = TextDocument.create("", "", 0, text).positionAt(marked.indexOf(CURSOR));
    await this.open("main.shield", text);
    return this.request(method, "main.shield", { position });
  }

  complete(marked: string): Promise<CompletionItem[]> {
    return this.ask("completion", marked);
  }
}
