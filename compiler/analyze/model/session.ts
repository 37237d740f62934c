import { fits, fitsAny } from "../../../runtime/agent/patterns.ts";
import type { Source } from "../../../runtime/agent/view.ts";
import { overlap } from "../../ir/agent.ts";
import type { NodeOf } from "../../optimize/node.ts";
import { scanned } from "../../optimize/session.ts";
import { filter } from "../../symbolic/collections.ts";
import { below, larger, minus } from "../../symbolic/smt/numbers.ts";
import type { Query } from "../../symbolic/smt/query.ts";
import {
  and,
  anyOf,
  equal,
  FALSE,
  implies,
  nameFor,
  not,
  or,
  symbol,
  type Term,
  TRUE,
  text,
} from "../../symbolic/smt/term.ts";
import {
  choose,
  MISSING,
  ofFields,
  ofItems,
  ofNumber,
  ofText,
  ofTruth,
  select,
  unknown,
  type Value,
} from "../../symbolic/value.ts";
import type { Tool } from "../tools.ts";

/** How one version's record of a conversation may go beyond, or differ from, the other's. */
export interface Drift {
  readonly marks: Set<string>;
  /** The tools for which it may vouch for more. */
  readonly trusts: Set<Tool>;
  /** Those whose calls it may count as failed where the other does not. */
  readonly fails: Set<Tool>;
  /** Those of which it may keep other arguments or another result. */
  readonly values: Set<Tool>;
}

export const SESSION = unknown(symbol("Json", "session", []));

const NOW = ofNumber(SESSION.field(text("now")).number());

const withFields = (fields: Readonly<Record<string, Value>>, others: (key: Term) => Value = () => MISSING): Value =>
  ofFields((key) =>
    select(
      Object.entries(fields).map(([name, value]) => [equal(key, text(name)), value]),
      others(key),
    ),
  );

function isNamed(tool: Term, pattern: string): Term {
  if (!pattern.includes("*")) return equal(tool, text(pattern));
  return typeof tool.constant === "string"
    ? fitsAny(tool.constant, [pattern])
      ? TRUE
      : FALSE
    : symbol("Bool", nameFor("tool_fits", pattern), [tool]);
}

/** Of a group of tools, it is only known which names they do not have. */
function nameOf({ isExact, specimen, patterns }: Tool): Term {
  if (isExact) return text(specimen);
  const excludeOthers = (query: Query, name: Term): void => {
    for (const other of query.comparedWith(name)) {
      const { constant } = other;
      if (typeof constant === "string" && !patterns.every((it) => fits(constant, it)))
        query.know(not(equal(name, other)));
    }
  };
  return symbol("Text", "called_tool", [], (query, name) => query.later(() => excludeOthers(query, name), "first"));
}

/** Whether a call that fits the patterns may be of one of the tools. */
function isOneOf(call: Value, tools: ReadonlySet<Tool>, patterns: readonly string[]): Term {
  const mayFit = ({ isExact, specimen, patterns: fitted }: Tool): boolean =>
    isExact
      ? fitsAny(specimen, patterns)
      : patterns.length === 0 || patterns.some((it) => fitted.every((other) => overlap(it, other)));
  const name = call.field(text("tool")).text();
  return anyOf([...tools].filter(mayFit).map((it) => (it.isExact ? equal(name, text(it.specimen)) : TRUE)));
}

/** For the tools, by name, whose contract is the same in both versions: whether it accepts the arguments. */
export type SharedContracts = ReadonlyMap<string, (args: Value) => Term>;

/** The session as one version of an agent sees it. Both have seen the same calls, but may have drawn other conclusions. */
export class SessionModel {
  readonly #version: string;
  readonly #drift: Drift;
  readonly #contracts: SharedContracts;

  constructor(version: string, drift: Drift, contracts: SharedContracts) {
    this.#contracts = contracts;
    this.#version = version;
    this.#drift = drift;
  }

  /** What `session` is in a call of the tool. */
  during(tool: Tool): Value {
    return withFields({ now: NOW, tool: ofText(nameOf(tool)) });
  }

  ask(question: NodeOf<"method">, [window, argument]: readonly [Value, Value]): Value {
    const since = window.field(text("since"));
    const isRecent = (at: Term): Term => or(since.is("missing"), below(since.number(), at));
    const scan = scanned(question);
    if (scan) return this.#scan(scan.source, scan.tools, isRecent);
    if (question.name === "recent") {
      const start = minus(NOW.number(), argument.number());
      const later = choose(since.is("missing"), ofNumber(start), ofNumber(larger(since.number(), start)));
      return withFields({ since: later }, window.field);
    }
    const subject = [argument.is("string") === TRUE ? ofText(argument.text()).whole() : argument.whole()];
    const noted = (name: string): Term =>
      and(symbol("Bool", name, subject), isRecent(symbol("Real", `${name}_at`, subject)));
    const { marks, trusts } = this.#drift;
    const label = argument.text().constant;
    const mayGoBeyond = question.name === "trusts" ? trusts.size > 0 : typeof label !== "string" || marks.has(label);
    return ofTruth(or(noted(question.name), mayGoBeyond ? noted(`${question.name}_${this.#version}`) : FALSE));
  }

  #scan(source: Source, patterns: readonly string[], isRecent: (at: Term) => Term): Value {
    const log = SESSION.field(text(source === "messages" ? "messages" : "calls")).items();
    const isInWindow = (entry: Value): Term => isRecent(entry.field(text("at")).number());
    if (source === "messages")
      return ofItems({ ...filter(log, isInWindow), at: (slot) => ofText(log.at(slot).field(text("user")).text()) });
    const isSelected = (call: Value): Term => {
      const [tool, outcome] = [call.field(text("tool")).text(), call.field(text("outcome")).text()];
      const hasEnded = {
        calls: not(equal(outcome, text("refused"))),
        refused: equal(outcome, text("refused")),
        succeeded: and(equal(outcome, text("succeeded")), not(this.#failsToo(call, patterns))),
      }[source];
      const isWanted = patterns.length > 0 ? anyOf(patterns.map((it) => isNamed(tool, it))) : TRUE;
      // This leaves out no call, since each was admitted with arguments that fit.
      const fit = patterns.map((name) => {
        const accepts = source === "refused" ? undefined : this.#contracts.get(name);
        return accepts ? implies(isNamed(tool, name), accepts(call.field(text("arguments")))) : TRUE;
      });
      return and(hasEnded, isWanted, isInWindow(call), ...fit);
    };
    return ofItems({ ...filter(log, isSelected), at: (slot) => this.#call(log.at(slot), patterns) });
  }

  /** What only this version knows of a call. */
  #own(shared: Value): Value {
    return unknown(symbol("Json", `call_${this.#version}`, [shared.whole()]));
  }

  #failsToo(shared: Value, patterns: readonly string[]): Term {
    return and(isOneOf(shared, this.#drift.fails, patterns), this.#own(shared).truth());
  }

  #call(shared: Value, patterns: readonly string[]): Value {
    const field = (name: string): Value => shared.field(text(name));
    const differing = (name: string): Value =>
      choose(isOneOf(shared, this.#drift.values, patterns), this.#own(shared).field(text(name)), field(name));
    const outcome = field("outcome").text();
    const fails = and(equal(outcome, text("succeeded")), this.#failsToo(shared, patterns));
    return withFields({
      tool: ofText(field("tool").text()),
      at: ofNumber(field("at").number()),
      outcome: choose(fails, ofText(text("failed")), ofText(outcome)),
      arguments: differing("arguments"),
      result: differing("result"),
    });
  }
}
