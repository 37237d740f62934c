import { chmodSync, existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as jsonc from "jsonc-parser";
import { isObject } from "../../../runtime/json.ts";
import { writePrivateFile } from "../../system/private-file.ts";
import { fileError, readText } from "../../system/read.ts";
import type { HookList, Listening } from "./hosts/host.ts";
import { HOSTS, type HostName } from "./hosts/index.ts";
import type { Input } from "./hosts/tools.ts";
import { hookCommand, inShell, optionsIn } from "./launch.ts";

/** The host's settings for the user or, given its folder, for a project. */
export function settingsPath(host: HostName, project?: string): string {
  const { folder, projectFolder, file } = HOSTS[host].settings;
  return join(project ? join(project, projectFolder) : folder(), file);
}

/** Adds the hook, or updates the one that is there, and keeps every other setting. False if nothing had to change. */
export function installHook(host: HostName, path: string, launcher: readonly string[]): boolean {
  const { hooks } = HOSTS[host].settings;
  const argv = [...launcher, "hook", host];
  if ("module" in hooks) {
    if (existsSync(path) && !argvInModule(path)) throw new Error(`${path} is not shieldlang's, so it was left alone`);
    return save(path, hooks.module(argv));
  }

  const settings = new SettingsFile(host, path, hooks);
  const switchedOff = hooks.switchedOffBy?.(settings.value);
  if (switchedOff) throw new Error(`${switchedOff} in ${path} would keep the hook from running: remove it first`);
  // Options that the user has added, such as a stricter mode, outlast an update.
  const command = hookCommand(argv, settings.entries().find(({ options }) => options)?.options);
  for (const [key, value] of Object.entries(hooks.top ?? {})) if (!(key in settings.value)) settings.set([key], value);
  for (const event of hooks.events) {
    const fields = {
      ...hooks.fields,
      [hooks.field ?? "command"]: command,
      ...(event.kind === "call" && hooks.blocking),
    };
    const [found, ...repeats] = settings.entries(event.name);
    if (found && found.matcher === event.matcher && repeats.length === 0) {
      for (const [key, value] of Object.entries(fields)) settings.set([...found.at, key], value);
    } else {
      settings.removeEntries(event.name);
      settings.add(event, fields);
    }
  }
  return save(path, settings.text);
}

/** Takes out the hook's entries, and nothing else. False if there were none. */
export function uninstallHook(host: HostName, path: string): boolean {
  const { hooks, file } = HOSTS[host].settings;
  if (!installedHook(host, path)) return false;
  if (!("module" in hooks)) {
    const settings = new SettingsFile(host, path, hooks);
    for (const event of new Set(settings.entries().map((entry) => entry.event))) settings.removeEntries(event);
    settings.removeIfEmpty(["hooks"]);
    const isOwnFile = file.includes("shield") && !("hooks" in settings.value);
    if (!isOwnFile) return save(path, settings.text);
  }
  rmSync(path);
  return true;
}

export interface Installed {
  /** Runs the entry that stands before a shell command, as the host would. */
  readonly argv: readonly string[] | undefined;
  /** What keeps the host from calling it for every event. */
  readonly faults: readonly string[];
}

export function installedHook(host: HostName, path: string): Installed | undefined {
  const { hooks } = HOSTS[host].settings;
  if (!existsSync(path)) return undefined;
  if ("module" in hooks) {
    const argv = argvInModule(path);
    return argv && { argv, faults: readText(path) === hooks.module(argv) ? [] : ["the plugin is not this version's"] };
  }
  const settings = new SettingsFile(host, path, hooks);
  if (settings.entries().length === 0) return undefined;
  const switchedOff = hooks.switchedOffBy?.(settings.value);
  const unheard = hooks.events.filter(
    ({ name, matcher }) => !settings.entries(name).some((entry) => entry.matcher === matcher),
  );
  const line = settings.entries(hooks.events[0]?.name)[0]?.line;
  return {
    argv: line === undefined ? undefined : inShell(line),
    faults: [
      ...(switchedOff ? [`${switchedOff} in ${path} switches it off`] : []),
      ...(unheard.length > 0 ? [`it does not get every ${unheard.map(({ name }) => name).join(", ")} event`] : []),
    ],
  };
}

/** A project's settings can switch off the user's hooks too. */
export function switchedOffIn(host: HostName, project: string): string[] {
  const { hooks } = HOSTS[host].settings;
  const shared = settingsPath(host, project);
  return [shared, shared.replace(/\.json$/, ".local.json")].flatMap((path) => {
    const setting = "events" in hooks && hooks.switchedOffBy?.(new SettingsFile(host, path, hooks).value);
    return setting ? `${setting} in ${path} switches it off` : [];
  });
}

function argvInModule(path: string): string[] | undefined {
  const [, argv] = /^\/\/ Written by `shield hook install .*?= (\[.*?\]);$/ms.exec(readText(path)) ?? [];
  return argv === undefined ? undefined : JSON.parse(argv);
}

interface Entry {
  readonly event: string;
  readonly at: jsonc.JSONPath;
  /** Undefined for one that takes every tool. */
  readonly matcher: unknown;
  readonly line: string;
  readonly options: string;
}

/** A host's settings. They are changed as text, so that comments and the layout stay. */
class SettingsFile {
  text: string;
  readonly #host: HostName;
  readonly #list: HookList;

  constructor(host: HostName, path: string, list: HookList) {
    this.#host = host;
    this.#list = list;
    this.text = existsSync(path) ? readText(path) : "";
    if (jsonc.stripComments(this.text).trim() === "") this.text = `${this.text.trim()}\n{}\n`.trimStart();

    const errors: jsonc.ParseError[] = [];
    const value: unknown = jsonc.parse(this.text, errors, list.syntax ?? { disallowComments: true });
    if (errors[0]) {
      const line = this.text.slice(0, errors[0].offset).split("\n").length;
      throw new Error(
        `${path}:${line}: ${HOSTS[host].title} cannot read this as JSON (${jsonc.printParseErrorCode(errors[0].error)}), so it was left alone`,
      );
    }
    const hooks = isObject(value) && (value.hooks ?? {});
    if (!isObject(hooks) || !list.events.every(({ name }) => Array.isArray(hooks[name] ?? []))) {
      throw new Error(`${path} is not laid out as ${host}'s settings are, so it was left alone`);
    }
    // A host reads the last of two such keys, and an edit would go to the first.
    const keys = (at: jsonc.JSONPath): unknown[] =>
      this.#node(at)?.children?.map((pair) => pair.children?.[0]?.value) ?? [];
    const repeated = [keys([]).filter((key) => key === "hooks"), keys(["hooks"])].flatMap((all) =>
      all.filter((key, index) => all.indexOf(key) < index),
    );
    if (repeated[0]) throw new Error(`${path} has "${repeated[0]}" twice, so it was left alone`);
  }

  get value(): Input {
    return jsonc.parse(this.text);
  }

  /** The hook's own entries, for one event or for all. */
  entries(only?: string): Entry[] {
    const items = (at: jsonc.JSONPath): jsonc.JSONPath[] => {
      const list = this.#get(at);
      return Array.isArray(list) ? list.map((_, index) => [...at, index]) : [];
    };
    return (only ? [only] : Object.keys(this.#get(["hooks"]) ?? {})).flatMap((event) =>
      items(["hooks", event]).flatMap((outer) => {
        const given = this.#get([...outer, "matcher"]);
        const matcher = given === "" || given === "*" ? undefined : given;
        return (this.#list.isGrouped ? items([...outer, "hooks"]) : [outer]).flatMap((at) => {
          const line = String(this.#get([...at, this.#list.field ?? "command"]));
          const options = optionsIn(line, this.#host);
          return options === undefined ? [] : { event, at, matcher, line, options };
        });
      }),
    );
  }

  add({ name, matcher }: Listening, fields: Input): void {
    this.set(["hooks", name, -1], { matcher, ...(this.#list.isGrouped ? { hooks: [fields] } : fields) });
  }

  removeEntries(event: string): void {
    for (const { at } of this.entries(event).reverse()) {
      this.#remove(at);
      if (this.#list.isGrouped && this.#isEmpty(at.slice(0, -1))) this.#remove(at.slice(0, -2));
      this.removeIfEmpty(["hooks", event]);
    }
  }

  removeIfEmpty(at: jsonc.JSONPath): void {
    if (this.#isEmpty(at)) this.#remove(at);
  }

  /** The library's own removal takes the comments in and around the value with it. */
  #remove(at: jsonc.JSONPath): void {
    const value = this.#node(at) as jsonc.Node;
    const node = value.parent?.type === "property" ? value.parent : value;
    const end = node.offset + node.length;
    const comments: string[] = [];
    const commas: number[] = [];
    jsonc.visit(this.text, {
      onComment: (offset, length) => {
        if (offset > node.offset && offset < end) comments.push(` ${this.text.slice(offset, offset + length)}\n`);
      },
      onSeparator: (separator, offset) => {
        if (separator === "," && jsonc.findNodeAtOffset(node.parent as jsonc.Node, offset) === node.parent)
          commas.push(offset);
      },
    });
    const comma = commas.find((offset) => offset >= end) ?? commas.at(-1);
    // Its line goes too, unless the line break may be what ends a comment.
    const before = this.text.slice(0, node.offset).trimEnd();
    const start = before.slice(before.lastIndexOf("\n") + 1).includes("//") ? node.offset : before.length;
    this.text = jsonc.applyEdits(this.text, [
      { offset: start, length: end - start, content: comments.join("") },
      ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: "" }]),
    ]);
  }

  #isEmpty(at: jsonc.JSONPath): boolean {
    const { offset = 0, length = 0 } = this.#node(at) ?? {};
    return /^[[{]\s*[\]}]$/.test(this.text.slice(offset, offset + length));
  }

  #node(at: jsonc.JSONPath): jsonc.Node | undefined {
    return jsonc.findNodeAtLocation(jsonc.parseTree(this.text) as jsonc.Node, at);
  }

  set(at: jsonc.JSONPath, value: unknown): void {
    if (isDeepStrictEqual(this.#get(at), value)) return;
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
    this.text = jsonc.applyEdits(this.text, jsonc.modify(this.text, at, value, { formattingOptions }));
  }

  #get(at: jsonc.JSONPath): unknown {
    return at.reduce<unknown>((parent, key) => Object(parent)[key], this.value);
  }
}

function save(path: string, text: string): boolean {
  const isThere = existsSync(path);
  if (isThere && readText(path) === text) return false;
  try {
    // Settings are often a link into a repository of dotfiles.
    const target = isThere ? realpathSync(path) : path;
    const mode = isThere ? statSync(target).mode & 0o777 : 0o644;
    writePrivateFile(target, text);
    chmodSync(target, mode);
  } catch (error) {
    throw fileError("write", path, error);
  }
  return true;
}
