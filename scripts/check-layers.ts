// Fails if the entries of a folder import each other in a circle that goes through a subfolder.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";

/** For each folder or file, the siblings that it imports, each with one import that shows it. */
const imports = new Map<string, Map<string, string>>();

for (const file of globSync("{grammar,compiler,runtime,src}/**/*.ts")) {
  for (const [, specifier = ""] of readFileSync(file, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)) {
    const target = posix.join(posix.dirname(file), specifier);
    const fork = file.split("/").findIndex((part, index) => part !== target.split("/")[index]);
    const [from = "", to = ""] = [file, target].map((path) => path.split("/", fork + 1).join("/"));
    imports.set(from, (imports.get(from) ?? new Map()).set(to, `${file} → ${target}`));
  }
}

/** The imports along the shortest way from `start` back to itself. */
function circleThrough(start: string): string[] | undefined {
  const ways = new Map<string, string[]>([[start, []]]);
  for (const [entry, way] of ways) {
    for (const [next, example] of imports.get(entry) ?? []) {
      if (next === start) return [...way, example];
      if (!ways.has(next)) ways.set(next, [...way, example]);
    }
  }
  return undefined;
}

for (const folder of [...imports.keys()].filter((entry) => !entry.endsWith(".ts")).sort()) {
  const circle = circleThrough(folder);
  if (!circle) continue;
  console.error([`${folder}/ is in a circle:`, ...circle].join("\n  "));
  process.exitCode = 1;
}
