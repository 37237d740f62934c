import type { IOrAlt } from "chevrotain";
import { endOf, startsLine } from "../lexer.ts";
import { readNumber } from "../literals.ts";
import type * as Syntax from "../syntax.ts";
import {
  Constant,
  Identifier,
  Infix,
  Keyword,
  NumberLiteral,
  RegexLiteral,
  Sign,
  StringLiteral,
  Word,
} from "../tokens.ts";
import { BaseParser } from "./base.ts";

/** How tightly each kind of operator binds. */
export const Level = { or: 1, and: 2, not: 3, compare: 4, fallback: 5, sum: 6, product: 7, negate: 8 } as const;

const INFIX_LEVELS: ReadonlyMap<string, number> = new Map([
  ["or", Level.or],
  ["and", Level.and],
  ...["==", "!=", "<", "<=", ">", ">=", "in", "not", "is", "matches"].map((sign) => [sign, Level.compare] as const),
  ["??", Level.fallback],
  ...["+", "-"].map((sign) => [sign, Level.sum] as const),
  ...["*", "/", "%"].map((sign) => [sign, Level.product] as const),
]);

export abstract class ExpressionParser extends BaseParser {
  #isBeforeResult = false;

  /** Reads what a function's result follows. No word divides the two, so a bracket that starts a line does. */
  protected beforeResult<Result>(read: () => Result): Result {
    this.#isBeforeResult = true;
    try {
      return read();
    } finally {
      this.#isBeforeResult = false;
    }
  }

  #startsResult(ahead = 1): boolean {
    return this.#isBeforeResult && startsLine(this.reading.text, this.LA(ahead).startOffset);
  }

  /** Whether the next operator is the first word of a function's result, as in `not a` or `-a`. */
  #prefixesResult(): boolean {
    if (!this.#isBeforeResult) return false;
    if (this.at(Keyword.not)) return !this.at(Keyword.in, 2);
    return this.at(Sign["-"]) && this.#startsResult() && this.LA(2).startOffset === endOf(this.LA(1));
  }

  protected expression(): Syntax.Expr {
    return this.nested(() => this.SUBRULE(this.conditional));
  }

  /** An expression whose operators bind at least as tightly as `level`. */
  protected tight(level: number): Syntax.Expr {
    return this.nested(() => this.SUBRULE(this.operation, { ARGS: [level] }));
  }

  private readonly conditional = this.RULE("conditional", (): Syntax.Expr => {
    const start = this.start();
    const condition = this.SUBRULE(this.operation, { ARGS: [Level.or] });
    const choice = this.OPTION(() => {
      this.CONSUME(Sign["?"]);
      const ifTrue = this.expression();
      this.CONSUME(Sign[":"]);
      return this.node(start, { kind: "conditional", condition, ifTrue, ifFalse: this.expression() });
    });
    return choice ?? condition;
  });

  /** Precedence climbing: one rule for all levels is several times quicker than one rule for each. */
  private readonly operation = this.RULE("operation", (level: number): Syntax.Expr => {
    const start = this.start();
    let left = this.SUBRULE(this.operand);
    this.MANY({
      GATE: () => (INFIX_LEVELS.get(this.LA(1).image) ?? 0) >= level && !this.#prefixesResult(),
      DEF: () => {
        const operand = left;
        left = this.OR<Syntax.Expr>([
          { ALT: () => this.#infix(start, operand) },
          {
            ALT: () => {
              this.CONSUME(Keyword.not);
              this.CONSUME(Keyword.in);
              const collection = this.tight(Level.fallback);
              return this.node(start, { kind: "in", negated: true, item: operand, collection });
            },
          },
          {
            ALT: () => {
              this.CONSUME(Keyword.is);
              if (this.at(Keyword.not)) this.abandon("a kind of value");
              return this.node(start, { kind: "is", operand, type: this.name(Word) });
            },
          },
          {
            ALT: () => {
              this.CONSUME(Keyword.matches);
              return this.node(start, { kind: "matches", operand, pattern: this.tight(Level.fallback) });
            },
          },
        ]);
      },
    });
    return left;
  });

  #infix(start: number, left: Syntax.Expr): Syntax.Expr {
    const sign = this.CONSUME(Infix).image;
    const level = INFIX_LEVELS.get(sign) ?? 0;
    if (sign === "??") return this.node(start, { kind: "fallback", path: left, otherwise: this.tight(level) });
    const right = this.SUBRULE(this.operation, { ARGS: [level + 1] });
    if (sign === "in") return this.node(start, { kind: "in", negated: false, item: left, collection: right });
    if (sign === "and" || sign === "or") {
      return this.node(start, { kind: sign, operands: append(left.kind === sign ? left.operands : [left], right) });
    }
    if (level !== Level.compare) {
      return this.node(start, { kind: "arithmetic", operator: sign as Syntax.Operator, left, right });
    }
    const chain = left.kind === "compare" ? left : { operands: [left], operators: [] };
    const operators = append(chain.operators, sign as Syntax.Comparison);
    return this.node(start, { kind: "compare", operands: append(chain.operands, right), operators });
  }

  /** Built once, as this choice is made for every operand. */
  readonly #operands: IOrAlt<Syntax.Expr>[] = [
    { ALT: () => this.#named() },
    { ALT: () => this.node(this.start(), { kind: "literal", value: this.constant() }) },
    { ALT: () => this.#regex() },
    { ALT: () => this.#prefixed("not", Level.not) },
    { ALT: () => this.#prefixed("negate", Level.negate) },
    {
      ALT: () => {
        const start = this.CONSUME(Sign["("]).startOffset;
        const inner = this.expression();
        this.CONSUME(Sign[")"]);
        return this.node(start, { kind: "group", inner });
      },
    },
    {
      ALT: () => {
        const item = (): Syntax.Expr | Syntax.Spread => this.#spread() ?? this.expression();
        return this.node(this.start(), { kind: "list", items: this.bracketed("[", item) });
      },
    },
    {
      ALT: () => {
        const entry = (): Syntax.Entry | Syntax.Spread => this.#spread() ?? this.entry();
        return this.node(this.start(), { kind: "object", entries: this.bracketed("{", entry) });
      },
    },
  ];

  private readonly operand = this.RULE("operand", (): Syntax.Expr => {
    const start = this.start();
    let of = this.OR({ DEF: this.#operands, ERR_MSG: "an expression" });
    for (;;) {
      if (this.accept(Sign["."])) {
        const name = this.at(Word) ? this.name(Word) : this.#missingName();
        of =
          this.at(Sign["("]) && !this.#startsResult()
            ? this.node(start, { kind: "method", of, name, args: this.#arguments() })
            : this.node(start, { kind: "member", of, name });
      } else if (!this.#startsResult() && this.accept(Sign["["])) {
        const index = this.expression();
        this.CONSUME(Sign["]"]);
        of = this.node(start, { kind: "index", of, index });
      } else {
        return of;
      }
    }
  });

  #prefixed(kind: "not" | "negate", level: number): Syntax.Expr {
    const start = this.CONSUME(kind === "not" ? Keyword.not : Sign["-"]).startOffset;
    return this.node(start, { kind, operand: this.tight(level) });
  }

  #named(): Syntax.Expr {
    const start = this.start();
    if (!this.at(Sign["("], 2) || this.#startsResult(2))
      return this.node(start, { kind: "reference", name: this.CONSUME(Identifier).image });
    return this.node(start, { kind: "call", name: this.name(), args: this.#arguments() });
  }

  /** Keeps the tree of `proposal.`, so that an editor can complete it. */
  #missingName(): Syntax.Name {
    this.unexpected("a field or method name");
    return this.node(endOf(this.LA(0)), { kind: "name", text: "" });
  }

  #arguments(): Syntax.Argument[] {
    return this.bracketed("(", () => (this.#atLambda() ? this.#lambda() : this.expression()));
  }

  #atLambda(): boolean {
    if (!this.at(Sign["("])) return this.at(Sign["=>"], 2);
    return this.at(Word, 2) && (this.at(Sign[","], 3) || (this.at(Sign[")"], 3) && this.at(Sign["=>"], 4)));
  }

  #lambda(): Syntax.Lambda {
    const start = this.start();
    const params = this.at(Sign["("]) ? this.bracketed("(", () => this.name()) : [this.name()];
    this.CONSUME(Sign["=>"]);
    return this.node(start, { kind: "lambda", params, body: this.expression() });
  }

  #spread(): Syntax.Spread | undefined {
    const start = this.start();
    return this.accept(Sign["..."]) ? this.node(start, { kind: "spread", value: this.expression() }) : undefined;
  }

  protected entry(): Syntax.Entry {
    const start = this.start();
    const short = this.at(Identifier) && (this.at(Sign[","], 2) || this.at(Sign["}"], 2));
    const key = this.SUBRULE(this.key);
    if (!short) this.CONSUME(Sign[":"]);
    const value = short ? this.node(start, { kind: "reference", name: key.text }) : this.expression();
    return this.node(start, { kind: "entry", key, value });
  }

  protected constant(): string | number | boolean | null {
    const token = this.CONSUME(Constant);
    if (token.tokenType === StringLiteral) return this.textOf(token);
    if (token.tokenType === NumberLiteral) return readNumber(token.image, this.spanOf(token), this.report);
    return token.image === "null" ? null : token.image === "true";
  }

  #regex(): Syntax.Regex {
    const token = this.CONSUME(RegexLiteral);
    const { source = "", ending }: { source?: string; ending?: string } = token.payload ?? {};
    if (!ending) this.ACTION(() => this.report({ kind: "unclosed", span: this.spanOf(token), opener: "/" }));
    return this.node(token.startOffset, { kind: "regex", source, flags: ending?.slice(1) ?? "" });
  }
}

/** Extends a chain's own list in place, which keeps a long chain linear. The shorter chain is dropped. */
function append<Item>(items: readonly Item[], item: Item): readonly Item[] {
  (items as Item[]).push(item);
  return items;
}
