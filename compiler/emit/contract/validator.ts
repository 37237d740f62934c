import { MAX_DEPTH } from "../../../runtime/json.ts";
import type { ListShape, ObjectShape, Shape } from "../../../runtime/shape.ts";
import { type Js, join, js, lines, member, trustedName } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import {
  backtracks,
  definition,
  findTag,
  flatten,
  literals,
  nesting,
  optionsOfKind,
  reachable,
  type Tagged,
} from "../../ir/shapes.ts";
import { mayBeOmitted } from "../../shapes.ts";
import { type Local, loadFields, localsFor, onStatePart } from "./fields.ts";
import { emitRefinement } from "./refinement.ts";
import { allOf, anyOf, isOneOf, numberTest, stringTest, withinBounds } from "./scalars.ts";

export interface ValidatorOptions {
  /** Extra keys are ignored at every depth, as they are in a state. */
  readonly open: boolean;
}

/** Where a value is: code for its depth, and a word to name its functions by. */
interface Place {
  readonly depth: Js;
  readonly hint: string;
}

const LONE_CALL = /^[\w.]+\([\w$, +]+\)$/;

const refuseUnless = (test: Js): Js => js`if (!${LONE_CALL.test(String(test)) ? test : js`(${test})`}) return false;`;
const REQUIRE_NON_SCALAR = js`if (typeof value !== "object" || value === null) return false;`;

/** The function, if the test is only a call of it with one argument. */
function calleeOf(test: Js): Js | undefined {
  const [, callee] = /^(is_\w+)\([\w$]+\)$/.exec(String(test)) ?? [];
  return callee ? trustedName(callee) : undefined;
}

class ValidatorWriter {
  readonly #module: ModuleBuilder;
  readonly #open: boolean;
  /** Only a shape that can nest past the limit pays for counting. */
  readonly #countsDepth: boolean;

  constructor(module: ModuleBuilder, root: Shape, { open }: ValidatorOptions) {
    this.#module = module;
    this.#open = open;
    this.#countsDepth = nesting(module, root) > MAX_DEPTH;
  }

  /** An expression that is true when `value` has the shape. */
  test(value: Js, shape: Shape, place: Place): Js {
    switch (shape.kind) {
      case "any":
        return js`${value} !== undefined`;
      case "null":
        return js`${value} === null`;
      case "bool":
        return js`typeof ${value} === "boolean"`;
      case "literal":
        return js`${value} === ${shape.value}`;
      case "number":
        return numberTest(value, shape);
      case "string":
        return stringTest(this.#module, value, shape);
      case "list":
        return this.#call(value, shape, place, () => this.#list(shape, place.hint));
      case "object":
        return this.#call(value, shape, place, () => this.#object(shape));
      case "union":
        return this.#union(value, shape, place);
      case "named": {
        const target = definition(this.#module, shape.ref);
        const test = this.test(value, target.shape, { ...place, hint: target.name });
        const refinement = emitRefinement(this.#module, target);
        return refinement ? js`${test} && ${refinement}(${value}, ${this.#open}).length === 0` : test;
      }
    }
  }

  #define(key: object, hint: string, body: () => Js[]): Js {
    const params = this.#countsDepth ? js`value, depth` : js`value`;
    return this.#module.define(`is ${this.#open} ${params} ${JSON.stringify(key)}`, `is_${hint}`, (name) =>
      lines([js`function ${name}(${params}) {`, ...body(), js`}`]),
    );
  }

  #call(value: Js, key: object, { depth, hint }: Place, body: () => Js[]): Js {
    return js`${this.#define(key, hint, body)}(${join(this.#countsDepth ? [value, depth] : [value])})`;
  }

  #depthGuard(): Js[] {
    return this.#countsDepth ? [js`if (depth >= ${MAX_DEPTH}) return false;`] : [];
  }

  #inner(value: Js, shape: Shape, hint: string): Js {
    return this.test(value, shape, { depth: js`depth + 1`, hint });
  }

  #list({ item, minLength, maxLength }: ListShape, hint: string): Js[] {
    return [
      refuseUnless(
        allOf([js`Array.isArray(value)`, ...withinBounds(js`value.length`, { min: minLength, max: maxLength })]),
      ),
      ...this.#depthGuard(),
      ...this.#eachItem(
        [js`for (let index = 0; index < value.length; index++) {`, js`const item = value[index];`],
        this.#inner(js`item`, item, `${hint}_item`),
      ),
      js`return true;`,
    ];
  }

  #object({ fields, rest }: ObjectShape): Js[] {
    const locals = localsFor(fields);
    const checkField = ({ field, name }: Local): Js => {
      const plain = this.#inner(name, field.shape, field.name);
      const callee = this.#open && calleeOf(plain);
      const test = callee ? onStatePart(this.#module, callee, name, field.shape) : plain;
      return refuseUnless(mayBeOmitted(field) ? js`${name} === undefined || ${test}` : test);
    };
    return [
      REQUIRE_NON_SCALAR,
      ...this.#depthGuard(),
      ...loadFields(this.#module, locals, [refuseUnless(js`${this.#module.runtime("isObject")}(value)`)]),
      ...locals.map(checkField),
      ...(rest ? this.#otherValues(locals, rest) : this.#noOtherKeys(locals)),
    ];
  }

  #otherValues(locals: readonly Local[], rest: Shape): Js[] {
    if (rest.kind === "any") return [js`return true;`];
    const names = locals.map(({ field }) => field.name);
    const head = [
      js`let keys = 0;`,
      js`for (const key in value) {`,
      js`if (!Object.prototype.hasOwnProperty.call(value, key)) continue;`,
      js`keys++;`,
      ...(names.length > 0 ? [js`if (${isOneOf(this.#module, js`key`, names)}) continue;`] : []),
      js`const item = value[key];`,
    ];
    // A rule can read an entry that is not enumerable, and would take its type on trust.
    const isWhole = this.#module.options.sealed ? js`true` : js`keys === Object.getOwnPropertyNames(value).length`;
    return [...this.#eachItem(head, this.#inner(js`item`, rest, "entry")), js`return ${isWhole};`];
  }

  /** A loop that refuses at the first bad item. When one row of a state's large table changes, only that row is checked again. */
  #eachItem(head: readonly Js[], test: Js): Js[] {
    const module = this.#module;
    const callee = this.#open && calleeOf(test);
    const start = callee ? [js`const isTable = ${module.runtime("isLargePart")}(value);`] : [];
    const passes = callee ? js`isTable ? ${module.runtime("checkRow")}(${callee}, item) : ${test}` : test;
    return [...start, ...head, refuseUnless(passes), js`}`];
  }

  /** The declared fields have been found, so any more keys are extra. Counting is much quicker than comparing. */
  #noOtherKeys(locals: readonly Local[]): Js[] {
    if (this.#open) return [js`return true;`];
    const optional = locals.filter(({ field }) => mayBeOmitted(field));
    const isWithin = (counts: Js[]): Js => js`keys <= ${join([locals.length - optional.length, ...counts], js` + `)}`;
    const given = isWithin(optional.map(({ name }) => js`(${name} === undefined ? 0 : 1)`));
    // A field that is set to `undefined` is absent, but still has a key.
    const written = isWithin(optional.map(({ field }) => js`Object.hasOwn(value, ${field.name})`));
    return [
      this.#module.options.sealed
        ? js`const keys = Object.keys(value).length;`
        : js`let keys = 0;\nfor (const key in value) if (Object.prototype.hasOwnProperty.call(value, key)) keys++;`,
      optional.length > 0 ? js`return ${given} || ${written};` : js`return ${given};`,
    ];
  }

  #union(value: Js, union: Shape, place: Place): Js {
    const module = this.#module;
    const nestsBacktracking =
      backtracks(module, union) &&
      flatten(module, union).some((it) => reachable(module, it).some((inner) => backtracks(module, inner)));
    if (!nestsBacktracking) return this.#anyOption(value, union, place);
    const check = this.#define(union, place.hint, () => [
      js`return ${this.#anyOption(js`value`, union, { ...place, depth: js`depth` })};`,
    ]);
    return js`${module.runtime("checkOnce")}(${check}, ${value}, ${this.#countsDepth ? place.depth : 0})`;
  }

  #anyOption(value: Js, union: Shape, place: Place): Js {
    const options = flatten(this.#module, union);
    const constants = options.flatMap((option) => literals(this.#module, option) ?? []);
    const tagged = findTag(this.#module, optionsOfKind(this.#module, options, "object"));
    const others = options.filter(
      (it) => !literals(this.#module, it) && !tagged?.cases.some(({ option }) => option === it),
    );
    return anyOf([
      ...(constants.length > 0 ? [isOneOf(this.#module, value, constants)] : []),
      ...others.map((option) => this.test(value, option, place)),
      ...(tagged ? [this.#call(value, tagged, place, () => this.#byTag(tagged, place.hint))] : []),
    ]);
  }

  #byTag({ tag, cases }: Tagged, hint: string): Js[] {
    return [
      REQUIRE_NON_SCALAR,
      js`switch (${member(js`value`, tag)}) {`,
      ...cases.map(({ values, option }) => {
        const labels = join(
          values.map((literal) => js`case ${literal}:`),
          js` `,
        );
        return js`${labels} return ${this.test(js`value`, option, { depth: js`depth`, hint })};`;
      }),
      js`}`,
      js`return false;`,
    ];
  }
}

/** The name of a function that says whether a value has the shape. */
export function emitValidator(module: ModuleBuilder, shape: Shape, options: ValidatorOptions): Js {
  const hint = shape.kind === "named" ? definition(module, shape.ref).name : shape.kind;
  const test = new ValidatorWriter(module, shape, options).test(js`value`, shape, { depth: js`0`, hint });
  const callee = calleeOf(test);
  if (callee) return callee;
  return module.define(`validator ${test}`, `is_${hint}`, (name) =>
    lines([js`function ${name}(value) {`, js`return ${test};`, js`}`]),
  );
}
