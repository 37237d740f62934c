import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient, type ServerOptions, TransportKind } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

/** The project's own version comes first, so that the editor agrees with its builds. */
function server(): ServerOptions {
  const installed = (workspace.workspaceFolders ?? [])
    .map(({ uri }) => join(uri.fsPath, "node_modules", "shieldlang"))
    .find((folder) => existsSync(folder));
  if (installed) {
    const { bin } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
    return { module: join(installed, bin.shield), args: ["lsp"], transport: TransportKind.stdio };
  }
  const command = workspace.getConfiguration("shield").get("path", "shield");
  // On Windows, npm installs a command as a batch file, which only a shell can start.
  const shell = process.platform === "win32";
  return { command: shell && command.includes(" ") ? `"${command}"` : command, args: ["lsp"], options: { shell } };
}

async function start(): Promise<void> {
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "shield" }));
  client = new LanguageClient("shield", "shieldlang", server(), { documentSelector });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage("Could not run `shield lsp`. Install shieldlang in this project, or set shield.path.");
  }
}

export async function activate({ subscriptions }: ExtensionContext): Promise<void> {
  // The server may be the workspace's own code.
  if (workspace.isTrusted) await start();
  else subscriptions.push(workspace.onDidGrantWorkspaceTrust(start));
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
