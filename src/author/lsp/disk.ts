import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { TextDocuments } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { policiesBelow } from "../../system/neighbours.ts";
import { isShipped, locate, readSource } from "../../system/resolver.ts";
import type { Files } from "./workspace.ts";

const realPath = (path: string): string => (!isShipped(path) && existsSync(path) ? realpathSync(path) : path);

const isFile = (uri: string): boolean => uri.startsWith("file:");

/** The package can name itself only from above dist/, which has a manifest of its own. */
const installed = createRequire(join(import.meta.url, "../../package.json"));

/** `folders` gives the URIs of the editor's workspace. */
export const diskFiles = (documents: TextDocuments<TextDocument>, folders: () => readonly string[]): Files => ({
  open: () => documents.all(),
  // A document that has no file yet goes by its URI.
  pathOf: (uri) => (isFile(uri) ? realPath(fileURLToPath(uri)) : uri),
  uriOf: (path) => pathToFileURL(isShipped(path) ? installed.resolve(path) : path).href,
  locate: (specifier, fromPath) => realPath(locate(specifier, fromPath)),
  read: readSource,
  policies() {
    const roots = folders()
      .filter(isFile)
      .map((uri) => fileURLToPath(uri));
    const files = documents
      .keys()
      .filter(isFile)
      .map((uri) => fileURLToPath(uri));
    // A file outside the workspace brings its own folder.
    const strays = files.filter((file) => !roots.some((root) => file.startsWith(join(root, "/")))).map(dirname);
    return [...new Set([...roots, ...strays])].flatMap(policiesBelow);
  },
});
