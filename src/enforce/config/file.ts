import { statSync } from "node:fs";
import { devNull, homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parse, TomlError } from "smol-toml";
import { isObject } from "../../../runtime/json.ts";
import { messageOf } from "../../system/errors.ts";
import { readText } from "../../system/read.ts";
import { isShipped } from "../../system/resolver.ts";
import { toRegExp } from "../policy/lower.ts";
import { ConfigError, errorAt, type KeyPath, keyName, type TomlFile } from "./position.ts";
import { type Config, FILE, type Field, SCHEMA_VERSION } from "./schema.ts";

type Sparse<T> = T extends readonly unknown[] ? T : T extends object ? { readonly [K in keyof T]?: Sparse<T[K]> } : T;

/** What one file sets. */
export type Settings = Sparse<Config>;

export interface ConfigFile extends TomlFile {
  readonly settings: Settings;
}

const MAX_CHARS = 1024 * 1024;

export function readConfigFile(path: string): ConfigFile {
  // Reading a pipe or a device would never end.
  if (path !== devNull && statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
    throw new Error(`${path} is not a regular file`);
  }
  const file = { path, text: readText(path) };
  if (file.text.length > MAX_CHARS)
    throw new ConfigError(path, 1, `a configuration may hold ${MAX_CHARS} characters at most`);
  const toml = parseToml(file);
  if (typeof toml.schema_version === "number" && toml.schema_version > SCHEMA_VERSION) {
    const message = `schema_version is ${toml.schema_version}, and this shieldlang knows ${SCHEMA_VERSION}: upgrade it`;
    throw errorAt(file, ["schema_version"], message);
  }
  const { schema_version: _, ...settings } = read(toml, FILE, [], file) as Record<string, unknown>;
  return { ...file, settings };
}

function parseToml({ path, text }: TomlFile): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof TomlError) throw new ConfigError(path, error.line, error.message.split("\n")[0] as string);
    throw error;
  }
}

/** Checks a value, and makes the paths in it absolute. */
function read(value: unknown, field: Field, key: KeyPath, file: TomlFile): unknown {
  const mustBe = (what: string): ConfigError =>
    errorAt(file, key, `${typeof key.at(-1) === "number" ? "each item of " : ""}${keyName(key)} must be ${what}`);
  const text = (): string => {
    if (typeof value !== "string" || value.trim() === "") throw mustBe("a string that is not empty");
    return value;
  };

  switch (field.kind) {
    case "flag":
      if (typeof value !== "boolean") throw mustBe("true or false");
      return value;
    case "count":
      if (typeof value === "number" && Number.isInteger(value) && value >= field.min && value <= field.max)
        return value;
      throw mustBe(
        `a whole number from ${field.min}${field.max < Number.MAX_SAFE_INTEGER ? ` to ${field.max}` : " up"}`,
      );
    case "choice":
      if (!field.options.includes(value as string)) throw mustBe(`one of "${field.options.join('", "')}"`);
      return value;
    case "text":
      return text();
    case "path":
      return isShipped(text()) ? value : absolute(text(), file);
    case "pattern": {
      const pattern = text();
      try {
        toRegExp(pattern);
      } catch (error) {
        throw errorAt(file, key, `bad pattern in ${keyName(key)}: ${messageOf(error)}`);
      }
      return pattern;
    }
    case "argv": {
      if (!Array.isArray(value) || !value[0] || !value.every((word) => typeof word === "string")) {
        throw mustBe('a program and its arguments, such as ["make", "lint"]');
      }
      const [program, ...args] = value as [string, ...string[]];
      return [program.includes("/") ? absolute(program, file) : program, ...args];
    }
    case "list":
      if (!Array.isArray(value)) throw mustBe(field.item.kind === "table" ? `written [[${keyName(key)}]]` : "a list");
      return value.map((item, index) => read(item, field.item, [...key, index], file));
    case "table": {
      if (!isObject(value)) throw mustBe("a table");
      const entries = Object.entries(value).map(([name, item]) => {
        if (Object.hasOwn(field.fields, name))
          return [name, read(item, field.fields[name] as Field, [...key, name], file)];
        const known = Object.keys(field.fields).join(", ");
        throw errorAt(
          file,
          [...key, name],
          `unknown key ${JSON.stringify(keyName([...key, name]))}; the keys here are ${known}`,
        );
      });
      if (field.required && !(field.required in value)) throw mustBe(`given a ${field.required}`);
      return Object.fromEntries(entries);
    }
  }
}

function absolute(path: string, file: TomlFile): string {
  return path.startsWith("~/") ? join(homedir(), path.slice(2)) : resolve(dirname(file.path), path);
}
