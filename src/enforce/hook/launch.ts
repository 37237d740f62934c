// The command that a host's settings name. If it cannot start, every call is blocked, so it has to keep working.
import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { quoteArgv } from "../../../runtime/command/quote.ts";
import { followLinks } from "../../system/folders.ts";

/** Starts this copy of `shield` by full paths, and by ones that outlast an upgrade where there are such. */
export function launcher(script = realpathSync(process.argv[1] as string), node = process.execPath): string[] {
  if (/[/\\](?:dlx-\d+|pnpm[/\\]dlx|bunx-[^/\\]+)[/\\]/.test(script)) {
    throw new Error("this copy of shieldlang is temporary, and the hook would go with it: install the package first");
  }
  const homebrewLink = node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  const pnpmLink = script.replace(/\.pnpm[/\\][^/\\]+[/\\]node_modules[/\\]/, "");
  // Under Yarn's Plug'n'Play the package is in a zip file, which only Yarn's loader can open.
  const loader = process.versions.pnp ? ["--require", createRequire(script).resolve("pnpapi")] : [];
  return [sameFile(homebrewLink, node), ...loader, sameFile(pnpmLink, script)];
}

const sameFile = (link: string, path: string): string =>
  existsSync(link) && followLinks(link) === followLinks(path) ? link : path;

/**
 * If the hook cannot start, because Node or the package has moved, the shell turns that into a block.
 * It is one simple command, since Cursor appends the input to it as a here-document.
 */
const POSIX_START = `/bin/sh -c '"$@" || exit 2' sh`;
/** PowerShell takes a quoted path with no `&` for a string, and would turn any failure into 1, which blocks nothing. */
const POWERSHELL_END = "; if ($LASTEXITCODE -ne 0) { exit 2 }";

/** `options` is shell text. */
export function hookCommand(argv: readonly string[], options = ""): string {
  if (process.platform !== "win32") return `${POSIX_START} ${quoteArgv(argv)}${options}`;
  const quoted = argv.map((word) => (/^[\w-]+$/.test(word) ? word : `'${word.replace(/['‘’]/g, "$&$&")}'`));
  return `& ${quoted.join(" ")}${options}${POWERSHELL_END}`;
}

/** The options in a line that starts the hook for this host, or undefined if it is another line. */
export function optionsIn(line: string, host: string): string | undefined {
  const start = new RegExp(`(?:^|[\\s/\\\\"'])shield(?:lang)?(?:\\.c?js)?["']? "?hook"? "?${host}\\b"?(.*)$`, "s");
  const rest = start
    .exec(line)?.[1]
    ?.replace(POWERSHELL_END, "")
    .replace(/ \|\| exit 2$/, "");
  return rest === undefined || rest.startsWith(" --") ? rest : "";
}

/** The argv with which a host would run a line. */
export const inShell = (line: string): string[] =>
  process.platform === "win32" ? ["powershell.exe", "-NoProfile", "-Command", line] : ["/bin/sh", "-c", line];
