import manifest from "../../package.json" with { type: "json" };

const PEERS = Object.keys(manifest.peerDependencies);

/** The library imports what users install, and bundles a devDependency. docs/architecture.md says which, and why. */
export const IMPORTED_BY_LIBRARY = [...Object.keys(manifest.dependencies), ...PEERS];

/** Jest cannot `require` these, which are published only as ES modules. */
const ESM_ONLY = ["unbash", "@noble/hashes"];

export const IMPORTED_BY_COMMONJS = IMPORTED_BY_LIBRARY.filter((name) => !ESM_ONLY.includes(name));

/** The command and the hook hold every package but these, which no quick run loads. */
export const IMPORTED_BY_COMMAND = [
  ...PEERS,
  "chokidar",
  "ollama",
  "re2js",
  "vscode-languageserver",
  "vscode-languageserver-textdocument",
];
