// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are Bash
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { CommandPolicy } from "../../runtime/index.ts";
import { compile } from "../../src/index.ts";
import { scratch } from "../support/index.ts";

const RECORDERS = ["reca", "recb", "recc", "recd"];
const WRAPPERS = ["bash", "env", "xargs", "cat"];
const UNKNOWABLE = ["unparseable", "unknown-program", "unknown-code", "too-large"];

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

const name = fc.constantFrom(...RECORDERS);
const spelled = name.chain((it) =>
  fc.constantFrom(
    it,
    it,
    `"${it}"`,
    `\\${it}`,
    `re''${it.slice(2)}`,
    `$'\\x72${it.slice(1)}'`,
    `{${it},x}`,
    `$(echo ${it})`,
    `bin/${it}`,
    "$v",
    '"$w"',
    "${v:-reca}",
    "$1",
    "${v%a}b",
  ),
);

/** Lines whose only programs are the recorders, and wrappers around them. Every loop ends by itself. */
const { line } = fc.letrec<{ line: string; simple: string; nested: string }>((tie) => ({
  simple: fc.oneof(
    { weight: 4, arbitrary: spelled },
    {
      weight: 4,
      arbitrary: name.chain((it) =>
        fc.constantFrom(
          `v=${it}`,
          `w=${it}`,
          `export v=${it}`,
          `read v <<< ${it}`,
          `printf -v w ${it}`,
          `set -- ${it}`,
          `: \${w:=${it}}`,
          `v=${it} reca`,
          `declare w=${it}`,
        ),
      ),
    },
    { weight: 1, arbitrary: fc.constantFrom("false", "true", "unset v", "shift", "w=$v") },
  ),
  nested: fc
    .tuple(tie("line"), tie("line"), name)
    .chain(([a, b, it]) =>
      fc.constantFrom(
        `${a}; ${b}`,
        `${a}; ${b}; $v`,
        `${a}\n${b}\n$w`,
        `${a} && ${b}`,
        `${a} || ${b}`,
        `{ ${a}; } | { ${b}; }`,
        `( ${a} ); ${b}`,
        `if ${a}; then ${b}; fi; $v`,
        `if ! { ${a}; }; then :; else ${b}; fi`,
        `for v in ${it} reca; do ${a}; done`,
        `for i in 1 2; do ${a}; ${b}; done`,
        `for i in 1 2; do ${a}; break; ${b}; done; $v`,
        `while ${a}; do ${b}; break; done`,
        `case x in y) ${a};; x) ${b};; esac`,
        `f() { ${a}; }; ${b}; f ${it}; unset -f f`,
        `g() { ${a}; return; ${b}; }; g; $v`,
        `: "$( ${a} )"`,
        `: \${u:-$( ${a} )}`,
        `: $(( $( ${a} ) + 1 ))`,
        `cat <( ${a} )`,
        `[[ -n $( ${a} ) ]]`,
        `u=$( ${a} ) reca`,
        `: <<< "$( ${a} )"`,
        `u=( $( ${a} ) )`,
        `eval ${quoted(a)}; ${b}`,
        `bash -c ${quoted(a)} _ ${it}`,
        `echo ${quoted(a)} | bash`,
        `bash <<< ${quoted(a)}`,
        `source <(echo ${quoted(a)}); ${b}`,
        `echo ${quoted(a)} > script; bash script`,
        `env v=${it} bash -c ${quoted(a)}`,
        `echo ${it} | xargs env`,
        `echo ${it} | xargs -I{} env {}`,
        `command ${it}`,
        `( exec ${it} )`,
        `( trap ${quoted(a)} EXIT; ${b} )`,
        `: \`${it}\``,
        `{ cat <<END\n$(${it})\nEND\n}`,
        `u='a[$(${it})]'; : $((u))`,
      ),
    ),
  line: fc.oneof({ maxDepth: 3 }, tie("simple"), { weight: 5, arbitrary: tie("nested") }),
}));

const wrapperPaths = WRAPPERS.map((program) => ["/bin", "/usr/bin"].map((bin) => join(bin, program)).find(existsSync));

test.skipIf(wrapperPaths.includes(undefined))(
  "every program that Bash starts was seen, or the line was reported as unknowable",
  () => {
    const folder = scratch(
      Object.fromEntries(RECORDERS.map((it) => [`bin/${it}`, `#!/bin/sh\necho ${it} >> "$LOG"\n`])),
    );
    const bin = join(folder, "bin");
    const log = join(folder, "log");
    for (const recorder of RECORDERS) chmodSync(join(bin, recorder), 0o755);
    for (const [index, path] of wrapperPaths.entries())
      symlinkSync(path as string, join(bin, WRAPPERS[index] as string));
    const { watcher } = compile<{ watcher: CommandPolicy }>(
      'commands watcher { rule seen { risk 1 seen "{cmd.program}" } }',
    );

    let compared = 0;
    for (const text of fc.sample(line, { seed: 4, numRuns: Number(process.env.BASH_LINES ?? 500) })) {
      const { reasons } = watcher.decide(text, { cwd: folder, home: folder });
      if (reasons.some(({ rule }) => UNKNOWABLE.includes(rule))) continue;
      writeFileSync(log, "");
      writeFileSync(join(folder, "script"), "");
      spawnSync(join(bin, "bash"), ["--norc", "-c", text], {
        cwd: folder,
        env: { PATH: bin, HOME: folder, LOG: log },
        input: "",
        timeout: 10_000,
      });
      const started = readFileSync(log, "utf8").split("\n").filter(Boolean);
      expect(
        reasons.map(({ message }) => message),
        text,
      ).toEqual(expect.arrayContaining(started));
      if (started.length > 0) compared++;
    }
    expect(compared).toBeGreaterThan(100);
  },
);
