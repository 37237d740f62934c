import { takeAngle } from "../lexer.ts";
import type * as Syntax from "../syntax.ts";
import { Keyword, NumberLiteral, Sign, Word } from "../tokens.ts";
import { ExpressionParser, Level } from "./expressions.ts";

export abstract class TypeParser extends ExpressionParser {
  protected type(): Syntax.Type {
    return this.nested(() => this.SUBRULE(this.annotatedType));
  }

  private readonly annotatedType = this.RULE("annotatedType", (): Syntax.Type => {
    const start = this.start();
    this.accept(Sign["|"]);
    const first = this.SUBRULE(this.listType);
    const options = [first];
    this.MANY(() => {
      this.CONSUME(Sign["|"]);
      options.push(this.SUBRULE1(this.listType));
    });
    const inner = options.length > 1 ? this.node(start, { kind: "union-type", options }) : first;
    const annotations: Syntax.Annotation[] = [];
    this.MANY1(() => annotations.push(this.#annotation()));
    return annotations.length > 0 ? this.node(start, { kind: "annotated-type", inner, annotations }) : inner;
  });

  #annotation(): Syntax.Annotation {
    const start = this.CONSUME(Sign["@"]).startOffset;
    const name = this.name(Word);
    const argument = (): Syntax.Expr => this.expression();
    const args = this.OPTION(() => this.bracketed("(", argument)) ?? [];
    return this.node(start, { kind: "annotation", name, args });
  }

  private readonly listType = this.RULE("listType", (): Syntax.Type => {
    const start = this.start();
    let item = this.OR<Syntax.Type>({
      ERR_MSG: "a type",
      DEF: [
        {
          GATE: () => this.at(Sign["<"], 2),
          ALT: () => {
            this.CONSUME(Keyword.map);
            this.CONSUME(Sign["<"]);
            const item = this.type();
            if (!takeAngle(this.LA(1))) this.CONSUME(Sign[">"]);
            return this.node(start, { kind: "map-type", item });
          },
        },
        { ALT: () => this.node(start, { kind: "named-type", name: this.name() }) },
        { ALT: () => this.node(start, { kind: "literal-type", value: this.constant() }) },
        {
          GATE: () => this.at(NumberLiteral, 2),
          ALT: () => {
            this.CONSUME(Sign["-"]);
            return this.node(start, { kind: "literal-type", value: 0 - Number(this.constant()) });
          },
        },
        { ALT: () => this.objectType() },
        {
          ALT: () => {
            this.CONSUME(Sign["("]);
            const inner = this.type();
            this.CONSUME(Sign[")"]);
            return this.node(start, { kind: "group-type", inner });
          },
        },
      ],
    });
    this.MANY(() => {
      this.CONSUME(Sign["["]);
      this.CONSUME(Sign["]"]);
      item = this.node(start, { kind: "list-type", item });
    });
    return item;
  });

  protected objectType(): Syntax.ObjectType {
    const start = this.start();
    const members = this.block(
      () => this.SUBRULE(this.objectMember),
      () => this.atLineStart() && (this.at(Sign[":"], 2) || this.at(Sign["?"], 2)),
    );
    return this.node(start, { kind: "object-type", members });
  }

  private readonly objectMember = this.RULE("objectMember", (): Syntax.Field | Syntax.Rest => {
    const member = this.OR<Syntax.Field | Syntax.Rest>({
      ERR_MSG: "a field or `}`",
      DEF: [
        { ALT: () => this.#field() },
        { ALT: () => this.node(this.CONSUME(Sign["..."]).startOffset, { kind: "rest" }) },
      ],
    });
    this.accept(Sign[","]);
    return member;
  });

  #field(): Syntax.Field {
    const start = this.start();
    const name = this.SUBRULE(this.key);
    const optional = this.accept(Sign["?"]);
    this.CONSUME(Sign[":"]);
    const type = this.type();
    // Stops short of the word operators, since the next field may be called `in` or `or`.
    const fallback = this.accept(Sign["="]) ? this.tight(Level.sum) : undefined;
    return this.documented(start, { kind: "field", name, optional, type, default: fallback });
  }
}
