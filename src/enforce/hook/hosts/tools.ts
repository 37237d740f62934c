// The names and arguments that every host's tools are given, so that one policy serves them all.
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { isObject } from "../../../../runtime/json.ts";

export type Input = Readonly<Record<string, unknown>>;

/** `shell`, `read`, `write`, `delete`, `fetch`, `mcp:SERVER/TOOL`, or a tool of the host's under its own name. */
export interface CommonCall {
  readonly tool: string;
  readonly arguments: Input;
}

/** Gives the calls that a host's tool stands for. Throws if its arguments are not what the host sends. */
export type Reader = (args: Input, cwd: string) => CommonCall[];

export type Tools = Readonly<Record<string, Reader>>;

export function text(value: unknown, name: string): string {
  if (typeof value !== "string") throw new Error(`the hook's input has no ${name}`);
  return value;
}

export const optionalText = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

export const folder = (value: unknown): string | undefined =>
  typeof value === "string" && isAbsolute(value) ? value : undefined;

/** The first of these arguments that the call has. A host's versions differ in what they call one. */
const first = (args: Input, names: readonly string[]): unknown =>
  names.map((name) => args[name]).find((value) => value !== undefined && value !== null);

const required = (args: Input, names: readonly string[]): string => text(first(args, names), `tool_input.${names[0]}`);

export function absolute(path: string, cwd: string): string {
  if (/^file:/i.test(path)) return process.getBuiltinModule("node:url").fileURLToPath(path);
  return /^~(?:[/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(cwd, path);
}

const onFile = (tool: string, path: string, cwd: string): CommonCall => ({
  tool,
  arguments: { path: absolute(path, cwd) },
});

/** What a host's terminal speaks, where it does not bring its own Bash. */
export const systemShell = (): string => (process.platform === "win32" ? "powershell" : "bash");

export function shellCall(command: string, cwd: string, language = systemShell()): CommonCall {
  return { tool: "shell", arguments: { command, cwd, ...(language !== "bash" && { shell: language }) } };
}

/** `folders` names the argument that holds the folder to run in. */
export const shell =
  ({ language = systemShell(), line = "command", folders = [] as readonly string[] } = {}): Reader =>
  (args, cwd) => [
    shellCall(
      required(args, [line]),
      absolute(text(first(args, folders) ?? ".", `text in tool_input.${folders[0]}`), cwd),
      language,
    ),
  ];

export const file =
  (tool: "read" | "write" | "delete", ...names: string[]): Reader =>
  (args, cwd) => [onFile(tool, required(args, names), cwd)];

/** A search through what files hold reads its folder or, if it has globs, the files that they pick. */
export const search =
  (paths: readonly string[], globs: readonly string[]): Reader =>
  (args, cwd) => {
    const picks = [first(args, globs) ?? []]
      .flat()
      .flatMap((list) => String(list).match(/(?:\{[^}]*\}|[^\s,])+/g) ?? []);
    const wanted = picks.filter((glob) => !glob.startsWith("!")).flatMap(choicesOf);
    return [first(args, paths) ?? "."].flat().flatMap((path) => {
      const root = absolute(text(path, `text in tool_input.${paths[0]}`), cwd);
      return [".", ...wanted.map((glob) => (glob.includes("/") ? glob : `**/${glob}`))].map((glob) =>
        onFile("read", glob, root),
      );
    });
  };

const MAX_CHOICES = 64;

function choicesOf(glob: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*)\}(.*)$/s.exec(glob) ?? [];
  const all = choices?.split(",").flatMap((choice) => choicesOf(`${before}${choice}${after}`)) ?? [glob];
  if (all.length > MAX_CHOICES) throw new Error(`a search's glob may have ${MAX_CHOICES} choices at most`);
  return all;
}

const PATCH_HEADER = /(?<![^\n])[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to):([^\n]*)/g;

/** One call for each file. A file that is moved is deleted from where it was. */
export function patchedFiles(patchText: string, cwd: string): CommonCall[] {
  const headers = [...patchText.matchAll(PATCH_HEADER)];
  return headers.map(([, action, path = ""], index) => {
    const isGone = action === "Delete File" || headers[index + 1]?.[1] === "Move to";
    return onFile(isGone ? "delete" : "write", path.trim(), cwd);
  });
}

export const patch =
  (...names: string[]): Reader =>
  (args, cwd) => {
    const calls = patchedFiles(required(args, names), cwd);
    if (calls.length === 0) throw new Error("the patch names no file");
    return calls;
  };

export const fetchCall = (url: string): CommonCall =>
  /^file:/i.test(url) ? onFile("read", url, "/") : { tool: "fetch", arguments: { url } };

export const urls =
  (name: string): Reader =>
  (args) =>
    [args[name]].flat().map((url) => fetchCall(text(url, `tool_input.${name}`)));

/** A tool that takes a list, each item of which is like a call of another tool. */
export const each =
  (name: string, reader: Reader): Reader =>
  (args, cwd) =>
    [args[name]].flat().flatMap((item) => reader(isObject(item) ? item : { path: item }, cwd));

export const mcpCall = (server: unknown, tool: unknown, args: Input): CommonCall => ({
  tool: `mcp:${server ?? ""}/${tool}`,
  arguments: args,
});
