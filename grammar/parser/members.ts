import type { IOrAlt, TokenType } from "chevrotain";
import type * as Syntax from "../syntax.ts";
import { Identifier, Keyword, Sign, StringLiteral } from "../tokens.ts";
import { Level } from "./expressions.ts";
import { TypeParser } from "./types.ts";

const CLAUSE_WORDS = new Set(["for", "let", "when", "require"]);
const MEMBER_WORDS = new Set(["let", "rule", "gate", "include"]);
const COMMANDS_WORDS = new Set(["let", "rule", "allow", "confirm", "deny", "disable", "mode", "default", "program"]);
const AGENT_WORDS = new Set([
  ...MEMBER_WORDS,
  ...["tool", "marks", "after", "fails", "trusts", "redact", "confirm", "deny", "warn", "disable", "default"],
]);
const STEP_WORDS = new Set(["let", "expect"]);

/** What stands inside a ruleset, a command policy, an agent, a program or a test. */
export abstract class MemberParser extends TypeParser {
  #atOneOf(words: ReadonlySet<string>): boolean {
    return words.has(this.LA(1).image) && this.LA(0).tokenType !== Sign["."];
  }

  #after(keyword: TokenType): Syntax.Expr {
    this.CONSUME(keyword);
    return this.expression();
  }

  protected let(): Syntax.Let {
    const start = this.CONSUME(Keyword.let).startOffset;
    return this.node(start, { kind: "let", name: this.name(), value: this.#after(Sign["="]) });
  }

  #message(): Syntax.Message {
    const token = this.CONSUME(StringLiteral);
    const parts: (string | Syntax.Expr)[] = [];
    this.reading.messages.push({ token, parts });
    return this.node(token.startOffset, { kind: "message", parts });
  }

  #optionalMessage(): Syntax.Message | undefined {
    return this.at(StringLiteral) ? this.#message() : undefined;
  }

  private readonly rule = this.RULE("rule", (): Syntax.Rule => {
    const start = this.start();
    const gate = this.OPTION(() => this.CONSUME(Keyword.gate)) !== undefined;
    this.CONSUME(Keyword.rule);
    const name = this.name();
    const clauses = this.block(
      () => this.SUBRULE(this.clause),
      () => this.#atOneOf(CLAUSE_WORDS),
      () => this.at(Keyword.rule, this.at(Keyword.gate) ? 2 : 1) && this.atLineStart(),
    );
    return this.documented(start, { kind: "rule", name, gate, clauses });
  });

  readonly #clauses: { ALT: () => Syntax.Clause }[] = [
    ...this.on(["require"], (kind, start) =>
      this.node(start, { kind, condition: this.#alternatives() ?? this.expression(), otherwise: this.#else() }),
    ),
    ...this.on(["when"], (kind, start) => this.node(start, { kind, condition: this.expression() })),
    { ALT: () => this.let() },
    ...this.on(["for"], (kind, start) => {
      const item = this.name();
      const index = this.accept(Sign[","]) ? this.name() : undefined;
      return this.node(start, { kind, item, index, list: this.#after(Keyword.in) });
    }),
    ...this.#verdicts(),
    ...this.on(["risk"], (kind, start) =>
      this.node(start, { kind, score: this.tight(Level.sum), category: this.name(), message: this.#message() }),
    ),
  ];

  private readonly clause = this.RULE(
    "clause",
    (): Syntax.Clause => this.OR({ DEF: this.#clauses, ERR_MSG: "the next part of the rule" }),
  );

  #alternatives(): Syntax.Alternatives | undefined {
    if (this.LA(1).image !== "any" || !this.at(Sign["{"], 2)) return undefined;
    const start = this.CONSUME(Identifier).startOffset;
    if (this.at(Sign["}"], 2)) this.unexpected("`name: condition`", this.LA(2));
    return this.node(start, { kind: "alternatives", entries: this.bracketed("{", () => this.entry()) });
  }

  #else(): Syntax.Else | undefined {
    const start = this.start();
    if (!this.accept(Keyword.else)) return undefined;
    const severity = (["confirm", "warn", "deny"] as const).find((word) => this.accept(Keyword[word]));
    return this.node(start, { kind: "else", severity, message: severity ? this.#optionalMessage() : this.#message() });
  }

  protected rulesetBody(): Syntax.Ruleset["members"] {
    return this.block(
      () => this.SUBRULE(this.rulesetMember),
      () => this.#atOneOf(MEMBER_WORDS),
    );
  }

  private readonly rulesetMember = this.RULE("rulesetMember", () =>
    this.OR<Syntax.Ruleset["members"][number]>({
      ERR_MSG: "`rule`, `let` or `include`",
      DEF: this.#rulesetMembers(),
    }),
  );

  #rulesetMembers(): IOrAlt<Syntax.Ruleset["members"][number]>[] {
    const include = (start: number, gate: boolean): Syntax.Include =>
      this.node(start, {
        kind: "include",
        gate,
        name: this.name(),
        args: this.bracketed("(", () => this.expression()),
      });
    return [
      {
        GATE: () => this.at(Keyword.include, 2),
        ALT: () => {
          const start = this.CONSUME(Keyword.gate).startOffset;
          this.CONSUME(Keyword.include);
          return include(start, true);
        },
      },
      { ALT: () => this.SUBRULE(this.rule) },
      { ALT: () => this.let() },
      ...this.on(["include"], (_, start) => include(start, false)),
    ];
  }

  protected parameter(): Syntax.Parameter {
    const start = this.start();
    const name = this.name();
    return this.node(start, { kind: "parameter", name, type: this.accept(Sign[":"]) ? this.type() : undefined });
  }

  protected optionalParameters(): Syntax.Parameter[] {
    return !this.RECORDING_PHASE && this.at(Sign["("]) ? this.bracketed("(", () => this.parameter()) : [];
  }

  protected agentBody(): Syntax.AgentMember[] {
    return this.block(
      () => this.SUBRULE(this.agentMember),
      () => this.#atOneOf(AGENT_WORDS) && this.atLineStart(),
    );
  }

  private readonly agentMember = this.RULE(
    "agentMember",
    (): Syntax.AgentMember =>
      this.OR<Syntax.AgentMember>({
        ERR_MSG: "an entry such as `tool`, `rule` or `after`",
        DEF: [
          ...this.#rulesetMembers(),
          ...this.on(["tool"], (kind, start) =>
            this.nested(() => {
              const head = { names: this.#keys(), params: this.optionalParameters() };
              return this.documented(start, { kind, ...head, members: this.agentBody() });
            }),
          ),
          ...this.on(["after"], (kind, start) =>
            this.nested(() => this.node(start, { kind, members: this.agentBody() })),
          ),
          ...this.on(["marks"], (kind, start) => {
            const labels = this.#keys();
            return this.node(start, { kind, labels, when: this.accept(Keyword.when) ? this.expression() : undefined });
          }),
          ...this.on(["fails"], (kind, start) => this.node(start, { kind, condition: this.#after(Keyword.when) })),
          ...this.on(["trusts", "redact"], (kind, start) =>
            this.node(start, { kind, values: this.separated(() => this.expression()) }),
          ),
          ...this.#verdicts(),
          ...this.on(["disable"], (kind, start) => this.node(start, { kind, names: this.#keys() })),
          ...this.on(["default"], (kind, start) => this.node(start, { kind, value: this.name() })),
        ],
      }),
  );

  #keys(): Syntax.Name[] {
    return this.separated(() => this.SUBRULE(this.key));
  }

  #verdicts(): { ALT: () => Syntax.Verdict }[] {
    return this.on(["allow", "deny", "confirm", "warn"], (decision, start) =>
      this.node(start, { kind: "verdict", decision, message: this.#optionalMessage() }),
    );
  }

  protected commandsBody(): Syntax.CommandsMember[] {
    return this.block(
      () => this.SUBRULE(this.commandsMember),
      () => this.#atOneOf(COMMANDS_WORDS) && this.atLineStart(),
    );
  }

  private readonly commandsMember = this.RULE("commandsMember", () =>
    this.OR<Syntax.CommandsMember>({
      ERR_MSG: "an entry such as `allow`, `deny` or `rule`",
      DEF: [
        { ALT: () => this.SUBRULE(this.rule) },
        { ALT: () => this.let() },
        { ALT: () => this.SUBRULE(this.program) },
        ...this.on(["allow", "confirm", "deny"], (decision, start) => {
          const prefixes = this.separated(() => this.string());
          const because = this.accept(Keyword.because) ? this.#message() : undefined;
          return this.documented(start, { kind: "prefixes", decision, prefixes, because });
        }),
        ...this.on(["disable"], (kind, start) => this.node(start, { kind, names: this.#keys() })),
        ...this.on(["mode", "default"], (kind, start) => this.node(start, { kind, value: this.name() })),
      ],
    }),
  );

  protected readonly program = this.RULE("program", (): Syntax.Program => {
    const start = this.CONSUME(Keyword.program).startOffset;
    const names = this.#keys();
    const clauses = this.block(
      () => this.#programClause(),
      () => this.at(Identifier) && this.atLineStart(),
    );
    return this.documented(start, { kind: "program", names, clauses });
  });

  #programClause(): Syntax.ProgramClause {
    const start = this.start();
    const word = this.name();
    const args = this.separated(() => this.expression());
    const when = this.accept(Keyword.when) ? this.expression() : undefined;
    return this.node(start, { kind: "clause", word, args, when });
  }

  protected testBody(): Syntax.Test["steps"] {
    return this.block(
      () => this.SUBRULE(this.testStep),
      () => this.#atOneOf(STEP_WORDS),
    );
  }

  private readonly testStep = this.RULE("testStep", () =>
    this.OR<Syntax.Let | Syntax.Expect>({
      ERR_MSG: "`expect` or `let`",
      DEF: [
        { ALT: () => this.let() },
        ...this.on(["expect"], (kind, start) => this.node(start, { kind, condition: this.expression() })),
      ],
    }),
  );
}
