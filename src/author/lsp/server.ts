import {
  type Connection,
  DidChangeWatchedFilesNotification,
  type ServerCapabilities,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
  TextDocuments,
  TextEdit,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { format } from "../../../grammar/format/index.ts";
import { messageOf } from "../../system/errors.ts";
import { version } from "../../system/version.ts";
import { complete } from "./completion/index.ts";
import { definition } from "./definition.ts";
import { diagnosticsOf } from "./diagnostics.ts";
import { hover } from "./hover.ts";
import { compilerCopy, type View, Workspace } from "./workspace.ts";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: [".", "@", '"'] },
  hoverProvider: true,
  definitionProvider: true,
  documentFormattingProvider: true,
};

/** Edits that arrive together are checked once. */
const SETTLE_MS = 5;

/** Answers an editor's requests until it disconnects. */
export function serve(connection: Connection): void {
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace(documents);
  const refresh = publisher(connection, documents, workspace);

  connection.onInitialize(({ capabilities }) => {
    if (capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      const watchers = [{ globPattern: "**/*.{shield,json}" }];
      connection.onInitialized(() => {
        // An editor that refuses still has its files read again on each save.
        connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(() => {});
      });
    }
    return { capabilities: CAPABILITIES, serverInfo: { name: "shield", version } };
  });

  documents.onDidChangeContent(({ document }) => refresh(document));
  documents.onDidOpen(() => refresh());
  documents.onDidSave(() => refresh());
  connection.onDidChangeWatchedFiles(() => refresh());
  documents.onDidClose(({ document }) => {
    void connection.sendDiagnostics({ uri: document.uri, diagnostics: [] });
    refresh();
  });

  const atCursor =
    <Result>(answer: (view: View, offset: number) => Result) =>
    ({ textDocument, position }: TextDocumentPositionParams): Result | null => {
      const document = documents.get(textDocument.uri);
      return document ? answer(workspace.view(document), compilerCopy(document).offsetAt(position)) : null;
    };
  connection.onHover(atCursor(hover));
  connection.onDefinition(atCursor(definition));
  connection.onCompletion(({ textDocument, position }) => {
    const document = documents.get(textDocument.uri);
    return document ? complete(workspace, document, position) : null;
  });
  connection.onDocumentFormatting(({ textDocument }) => {
    const document = documents.get(textDocument.uri);
    return document ? formattingEdits(document) : null;
  });

  documents.listen(connection);
  connection.listen();
}

function formattingEdits(document: TextDocument): TextEdit[] {
  const text = document.getText();
  const { formatted } = format(document.uri, text);
  const whole = { start: document.positionAt(0), end: document.positionAt(text.length) };
  return formatted === text ? [] : [TextEdit.replace(whole, formatted)];
}

/** Gives a function to call when a document, or else any file, has changed. It sends the diagnostics that follow. */
function publisher(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  workspace: Workspace,
): (changed?: TextDocument) => void {
  const published = new WeakSet<View>();
  let timer: NodeJS.Timeout | undefined;
  const publish = (): void => {
    for (const document of documents.all()) {
      try {
        const view = workspace.view(document);
        if (published.has(view)) continue;
        published.add(view);
        const { uri, version } = document;
        void connection.sendDiagnostics({ uri, version, diagnostics: diagnosticsOf(view) });
      } catch (error) {
        connection.console.error(`cannot check ${document.uri}: ${messageOf(error)}`);
      }
    }
  };
  return (changed) => {
    workspace.forget(changed);
    clearTimeout(timer);
    timer = setTimeout(publish, SETTLE_MS);
  };
}
