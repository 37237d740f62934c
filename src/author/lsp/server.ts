import {
  CodeActionKind,
  type Connection,
  DidChangeWatchedFilesNotification,
  LSPErrorCodes,
  ResponseError,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { messageOf } from "../../system/errors.ts";
import { version } from "../../system/version.ts";
import { diagnosticsOf } from "./diagnostics.ts";
import { diskFiles } from "./disk.ts";
import { RenameError } from "./references.ts";
import { Service } from "./service.ts";
import { searchSymbols } from "./symbols.ts";
import { type View, Workspace } from "./workspace.ts";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: [".", "@", '"'] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  signatureHelpProvider: { triggerCharacters: ["(", ","] },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  documentFormattingProvider: true,
};

/** Edits that arrive together are checked once. */
const SETTLE_MS = 5;

/** Answers an editor's requests until it disconnects. */
export function serve(connection: Connection): void {
  const documents = new TextDocuments(TextDocument);
  let folders: string[] = [];
  const workspace = new Workspace(diskFiles(documents, () => folders));
  const refresh = publisher(connection, documents, workspace);

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    folders = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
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

  /** Answers a request about a document, if it is open. */
  const about =
    <Params extends { textDocument: { uri: string } }, Result>(answer: (service: Service, params: Params) => Result) =>
    (params: Params): Result | null => {
      const document = documents.get(params.textDocument.uri);
      try {
        return document ? answer(new Service(workspace, document), params) : null;
      } catch (error) {
        throw error instanceof RenameError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
      }
    };
  connection.onHover(about((service, { position }) => service.hover(position)));
  connection.onDefinition(about((service, { position }) => service.definition(position)));
  connection.onCompletion(about((service, { position }) => service.complete(position)));
  connection.onReferences(
    about((service, { position, context }) => service.references(position, context?.includeDeclaration)),
  );
  connection.onPrepareRename(about((service, { position }) => service.prepareRename(position)));
  connection.onRenameRequest(about((service, { position, newName }) => service.rename(position, newName)));
  connection.onDocumentSymbol(about((service) => service.symbols()));
  connection.onWorkspaceSymbol(({ query }) => searchSymbols(workspace.parsed(), query));
  connection.onSignatureHelp(about((service, { position }) => service.signature(position)));
  connection.onCodeAction(about((service, { range }) => service.fixes(range)));
  connection.onDocumentFormatting(about((service) => service.format()));

  documents.listen(connection);
  connection.listen();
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
