import manifest from "../../package.json" with { type: "json" };

const PEERS = Object.keys(manifest.peerDependencies);

/** Its hundreds of files take ten times as long to import as everything else in the library. */
const SLOW_TO_IMPORT = ["chevrotain"];

/** The library imports what users install. A devDependency is bundled: of those it needs a few KB out of many MB. */
export const IMPORTED_BY_LIBRARY = [...Object.keys(manifest.dependencies), ...PEERS].filter(
  (name) => !SLOW_TO_IMPORT.includes(name),
);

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
