// Each `ts` block in the manual is checked as a module that also sees what the page's earlier blocks declare.
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { readText } from "../../src/system/read.ts";
import { SHIPPED } from "../../src/system/shipped.ts";
import { ROOT } from "../support/index.ts";
import { declarationsOf, typeCheck } from "../support/types.ts";

const blocksOf = (markdown: string, language: string) =>
  [...markdown.matchAll(new RegExp(`^ *\`\`\`(?:${language})\\n(.*?)^ *\`\`\`$`, "gms"))].map(
    ({ index, 1: code = "" }) => ({ code, line: markdown.slice(0, index).split("\n").length }),
  );

const namesIn = (list: string) => list.split(",").flatMap((item) => /(\w+)\s*$/.exec(item)?.[1] ?? []);

const declaredIn = (code: string) =>
  [...code.matchAll(/^(?:import(?: type)?|const|let|(?:async )?function) (?:\{([^}]*)\}|(\w+))/gm)].flatMap(
    ([, list, name]) => namesIn(list ?? name),
  );

/** A sample that imports a built policy gets one that exports that name: from its page, or else a shipped one. */
function builtPolicies(code: string, policies: string[]) {
  return [...code.matchAll(/import \{ (\w+).* from "(\.[^"]+?)(?:\.js)?"/g)].flatMap(([, name, path]) => {
    const policy = policies.find((text) =>
      new RegExp(`^(?:ruleset|agent|contract|commands) ${name}\\b`, "m").test(text),
    );
    return policy ? [[`${path}.d.ts`, declarationsOf(policy)]] : [];
  });
}

function filesOf(page: string, markdown: string) {
  const shipped = Object.keys(SHIPPED).filter((path) => /(starter[^/]*|examples\/[^/]+)\.shield$/.test(path));
  const policies = [
    ...blocksOf(markdown, "shield").map(({ code }) => code),
    ...shipped
      .sort()
      .reverse()
      .map((path) => SHIPPED[path]),
  ];
  const homes = new Map<string, number>();
  return blocksOf(markdown, "ts|typescript").flatMap(({ code, line }) => {
    const own = declaredIn(code);
    for (const name of own) homes.set(name, line);
    const earlier = [...homes].flatMap(([name, home]) =>
      home === line ? [] : `import { ${name} } from "./${home}.ts";`,
    );
    const text = `${earlier.join(" ")}${"\n".repeat(line)}${code}export { ${own.join(", ")} };`;
    return [[`${line}.ts`, text], ...builtPolicies(code, policies)].map(([name, content]) => [
      posix.join(page, name),
      content,
    ]);
  });
}

/** A sample may leave the reader's own values undeclared, and may use a package that is not installed here. */
const UNSAID = /TS(?:2304|2552|18004|7006|7031|2307: Cannot find module '(?!shieldlang))/;

function errorsIn(pages: Record<string, string>) {
  const files = Object.fromEntries(Object.entries(pages).flatMap(([page, markdown]) => filesOf(page, markdown)));
  const globals = 'declare const policy: import("shieldlang").Policy;';
  const report = typeCheck({ ...files, "globals.d.ts": globals }, { skipLibCheck: true, lib: ["es2023"] });
  return report.split(/\n(?! )/).filter((error) => error !== "" && !UNSAID.test(error));
}

test("the manual's TypeScript passes a strict check", () => {
  const pages = globSync(["README.md", "docs/**/*.md"], { cwd: ROOT });
  const mistaken = [
    '```ts\nimport { refunds } from "./policy.js";\nimport { nothing } from "shieldlang/llm";\n```',
    "```ts\nrefunds.guard(reply, order).value.amount;\n```",
  ].join("\n");
  const errors = errorsIn({
    ...Object.fromEntries(pages.map((page) => [page, readText(join(ROOT, page))])),
    mistaken,
  });
  expect(errors.filter((error) => !error.startsWith("mistaken"))).toEqual([]);
  expect(errors.map((error) => /TS\d+/.exec(error)?.[0])).toEqual(["TS2305", "TS2532"]);
});
