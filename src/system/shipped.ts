// The build replaces this module with the value that it computes, so the package reads no file of its own.
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";

const folder = join(import.meta.dirname, "../../rulesets");

/** The text of each file under `rulesets/`, by the path that policies import it with. */
export const SHIPPED: Readonly<Record<string, string>> = Object.fromEntries(
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(shield|json|ndjson)$/.test(name))
    .sort()
    .map((name) => [`shieldlang/rulesets/${name.replaceAll(sep, "/")}`, readFileSync(join(folder, name), "utf8")]),
);
