import type { Span } from "../diagnostic.ts";
import { tokenize } from "../lexer.ts";
import { splitMessage, unquote } from "../literals.ts";
import type * as Syntax from "../syntax.ts";
import { Identifier, Keyword, Sign } from "../tokens.ts";
import type { Reading } from "./base.ts";
import { MemberParser } from "./members.ts";

export class ShieldParser extends MemberParser {
  constructor() {
    super();
    this.performSelfAnalysis();
  }

  read(reading: Reading, tokens: ShieldParser["input"]): Syntax.Declaration[] {
    this.reading = reading;
    this.input = tokens;
    const declarations = this.file();
    for (const { token, parts } of reading.messages) {
      for (const part of splitMessage(unquote(token.image, this.spanOf(token), this.report), this.report)) {
        const read = typeof part === "string" ? part : this.#readHole(part);
        if (read) parts.push(read);
      }
    }
    return declarations;
  }

  #readHole({ start, end }: Span): Syntax.Expr | undefined {
    this.input = tokenize(this.reading.text.slice(start, end), start).tokens;
    return this.hole();
  }

  private readonly hole = this.RULE("hole", (): Syntax.Expr | undefined => {
    const value = this.attempt(() => {
      this.CONSUME(Sign["{"]);
      const value = this.expression();
      this.CONSUME(Sign["}"]);
      return value;
    });
    this.#finish();
    return value;
  });

  private readonly file = this.RULE("file", (): Syntax.Declaration[] => {
    const declarations: Syntax.Declaration[] = [];
    while (!this.exhausted) {
      const mark = this.currIdx;
      declarations.push(this.attempt(() => this.SUBRULE(this.declaration)) ?? this.#skipBroken(mark));
    }
    this.#finish();
    return declarations;
  });

  /** Drops what is left after an error, which Chevrotain would otherwise raise as a second one. */
  #finish(): void {
    this.ACTION(() => {
      this.currIdx = this.input.length - 1;
    });
  }

  #skipBroken(mark: number): Syntax.Broken {
    this.currIdx = mark;
    const start = this.start();
    const names = this.#seeminglyDeclared();
    this.resync(mark, (depth) => depth <= 0 && this.atLineStart() && this.atDeclarationWord());
    return this.node(start, { kind: "broken", names });
  }

  /** The names after the first word, so that their uses are not reported as well. */
  #seeminglyDeclared(): Syntax.Name[] {
    const names: Syntax.Name[] = [];
    if (!this.accept(Identifier)) return names;
    while (!this.atLineStart()) {
      if (this.at(Identifier)) names.push(this.name());
      else if (!this.accept(Sign["{"]) && !this.accept(Sign[","])) break;
    }
    return names;
  }

  private readonly declaration = this.RULE("declaration", () =>
    this.OR<Syntax.Declaration>({
      ERR_MSG: "a declaration such as `ruleset` or `contract`",
      DEF: [
        ...this.on(["import"], (kind, start) => {
          const names = this.bracketed("{", () => this.#importedName());
          this.CONSUME(Keyword.from);
          return this.node(start, { kind, names, from: this.string() });
        }),
        ...this.on(["const"], (kind, start) => {
          const name = this.name();
          this.CONSUME(Sign["="]);
          return this.documented(start, { kind, name, value: this.expression() });
        }),
        ...this.on(["fn"], (kind, start) => {
          const signature = this.#signature();
          this.CONSUME(Sign["="]);
          const lets: Syntax.Let[] = [];
          while (!this.RECORDING_PHASE && this.at(Keyword.let)) lets.push(this.beforeResult(() => this.let()));
          return this.documented(start, { kind, ...signature, lets, body: this.expression() });
        }),
        ...this.on(["extern"], (kind, start) => {
          this.CONSUME(Keyword.fn);
          const signature = this.#signature();
          this.CONSUME(Sign[":"]);
          return this.documented(start, { kind, ...signature, result: this.type() });
        }),
        ...this.on(["type"], (kind, start) => {
          const name = this.name();
          this.CONSUME(Sign["="]);
          return this.documented(start, { kind, name, type: this.type() });
        }),
        ...this.on(["contract"], (kind, start) => {
          const name = this.name();
          const body = this.accept(Keyword.from) ? this.string() : this.objectType();
          return this.documented(start, { kind, name, body });
        }),
        ...this.on(["ruleset"], (kind, start) =>
          this.documented(start, { kind, ...this.#signature(), members: this.rulesetBody() }),
        ),
        ...this.on(["commands"], (kind, start) => {
          const name = this.name();
          return this.documented(start, { kind, name, parents: this.#parents(), members: this.commandsBody() });
        }),
        ...this.on(["agent"], (kind, start) => {
          const head = { name: this.name(), params: this.optionalParameters(), parents: this.#parents() };
          return this.documented(start, { kind, ...head, members: this.agentBody() });
        }),
        ...this.on(["test"], (kind, start) => this.node(start, { kind, title: this.string(), steps: this.testBody() })),
        { ALT: () => this.SUBRULE(this.program) },
      ],
    }),
  );

  #importedName(): Syntax.ImportedName {
    const start = this.start();
    const name = this.name();
    return this.node(start, { kind: "imported", name, alias: this.accept(Keyword.as) ? this.name() : undefined });
  }

  #signature(): Pick<Syntax.Helper, "name" | "params"> {
    return { name: this.name(), params: this.bracketed("(", () => this.parameter()) };
  }

  #parents(): Syntax.Name[] {
    return this.accept(Keyword.extends) ? this.separated(() => this.name()) : [];
  }
}
