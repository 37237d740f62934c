// The policy line that would let through what a rule has stopped.
import { homedir } from "node:os";
import { asFunctionBody, emitModule } from "../../../compiler/emit/index.ts";
import { compileProgram } from "../../../compiler/index.ts";
import { allMembers } from "../../../compiler/ir/agent.ts";
import type { CommandPolicy as PolicyDeclaration } from "../../../compiler/ir/commands.ts";
import type { Program } from "../../../compiler/ir/program.ts";
import { MODES } from "../../../runtime/command/levels.ts";
import type { CommandPolicy, Mode, Reason, Subject } from "../../../runtime/command/types.ts";
import * as runtime from "../../../runtime/index.ts";
import type { LedgerRecord } from "../../../runtime/ledger/record.ts";
import { fileResolver, readSource } from "../../system/resolver.ts";

/** The kind of block in which a line goes. */
export interface Allowance {
  readonly line: string;
  readonly block: "commands" | "agent";
}

/** A program, and its subcommand if it has one. */
const FIRST_WORDS = /^\w[\w.-]*(?: [a-z][\w:-]*)?(?!\S)/;

/** The reverse of how a call is recorded. */
function subjectOf({ argv }: LedgerRecord): Subject {
  const [tool = "", first = "", line = ""] = argv;
  if (first === "-c" && /^(?:bash|powershell|cmd)$/.test(tool)) return line;
  if (tool === "read" || tool === "write" || tool === "delete") return { [tool as "read"]: first };
  return tool.startsWith("mcp:") ? { sql: first } : argv;
}

export class Allowances {
  readonly #program: Program = compileProgram(readSource("shieldlang/rulesets/coding.shield"), fileResolver).program;
  readonly #standard = this.#program.declarations.find(({ name }) => name === "standard") as PolicyDeclaration;
  readonly #agentRules = this.#program.declarations
    .flatMap((declaration) => (declaration.kind === "agent" ? declaration.blocks.flatMap(allMembers) : []))
    .flatMap((member) => (member.kind === "rule" ? member.name : []));
  readonly #whole = this.#variant({});

  /** For a call that `rules` objected to, of which `rule` is one. Undefined unless that is a shipped rule. */
  lineFor(rule: string, rules: readonly string[], record: LedgerRecord): Allowance | undefined {
    const disabling = (names: readonly string[]): string => `disable ${[...new Set([rule, ...names])].join(", ")}`;
    if (rule === "default") return this.#listing(record);
    if (this.#agentRules.includes(rule)) {
      return { line: disabling(rules.filter((name) => this.#agentRules.includes(name))), block: "agent" };
    }
    const standard = rules.filter((name) => this.#isStandard(name));
    return standard.includes(rule)
      ? { line: disabling(this.#withBackups(standard, record)), block: "commands" }
      : undefined;
  }

  #isStandard(rule: string): boolean {
    return this.#standard.rules.some(({ name }) => name === rule);
  }

  /** Some rules speak only when no other has, so the call is judged again until none takes over. */
  #withBackups(disabled: readonly string[], record: LedgerRecord): readonly string[] {
    // The recorded call had settings and files that are not known here, so only what is new counts.
    const known = [...disabled, ...objections(this.#whole, record).map(({ rule }) => rule)];
    const rules = this.#standard.rules.filter(({ name }) => !disabled.includes(name));
    const backups = objections(this.#variant({ rules }), record)
      .map(({ rule }) => rule)
      .filter((rule) => !known.includes(rule) && this.#isStandard(rule));
    return backups.length > 0 ? this.#withBackups([...disabled, ...backups], record) : disabled;
  }

  #listing(record: LedgerRecord): Allowance | undefined {
    const parts = objections(this.#variant({ rules: [], fallback: "confirm" }), record).map(({ part }) => part);
    const prefixes = [...new Set(parts.flatMap((part) => FIRST_WORDS.exec(part) ?? []))];
    return prefixes.length > 0 ? { line: `allow "${prefixes.join('", "')}"`, block: "commands" } : undefined;
  }

  #variant(changes: Partial<PolicyDeclaration>): CommandPolicy {
    const declarations = this.#program.declarations.map((declaration) =>
      declaration === this.#standard ? { ...this.#standard, ...changes } : declaration,
    );
    const module = emitModule({ ...this.#program, declarations, exports: [this.#standard.id] }, { repair: false });
    return new Function("runtime", asFunctionBody(module))(runtime).standard;
  }
}

function objections(policy: CommandPolicy, record: LedgerRecord): Reason[] {
  const { mode } = Object(record.data);
  const { reasons } = policy.decide(subjectOf(record), {
    cwd: record.cwd,
    home: homedir(),
    mode: Object.hasOwn(MODES, mode) ? (mode as Mode) : "balanced",
    shell: record.argv[0] === "powershell" ? "powershell" : "bash",
  });
  return reasons.filter(({ decision }) => decision !== "allow");
}
