import fc from "fast-check";

export const RUNS = Number(process.env.PROPERTY_RUNS ?? 60);

export const chooser = fc.integer({ min: 1, max: 2 ** 31 - 2 }).map((seed) => {
  let state = seed;
  return (choices: number) => {
    state = (state * 48271) % 2147483647;
    return (state >> 7) % choices;
  };
});

export const CONTRACTS = `
  contract Row { id: int  price: number  tag?: string }
  contract Data { a: number  b: number = 0.2  s: string  o?: number  n: string | null  xs: number[]  words: string[]  rows: Row[] }
  fn half(x) = x / 2
  fn both(x: bool, y) = x and y
`;

const numbers = fc.constantFrom(0, 1, 2, 3, -1, 0.1, 0.2, 0.3, 0.30000000000000004, 1e21, 5e-324, 2 ** 53);
const texts = fc.constantFrom("", "a", "A", "a b", "😀");
const junk = fc.constantFrom(null, "1", 1, true, [], {}, ["a"], undefined);

/** Mostly what the contract wants, sometimes with anything in any place. */
export function data(spoiled: boolean) {
  const maybe = <T>(usual: fc.Arbitrary<T>) => (spoiled ? fc.oneof({ arbitrary: usual, weight: 8 }, junk) : usual);
  const row = fc.record(
    { id: maybe(fc.nat(3)), price: maybe(numbers), tag: maybe(texts) },
    { requiredKeys: ["id", "price"] },
  );
  return fc
    .record(
      {
        a: maybe(numbers),
        b: maybe(numbers),
        s: maybe(texts),
        o: maybe(numbers),
        n: fc.option(texts),
        xs: maybe(fc.array(maybe(numbers), { maxLength: 10 })),
        words: maybe(fc.array(maybe(fc.constantFrom("a", "b", ".", "a|A", "\ude00")), { maxLength: 3 })),
        rows: maybe(fc.array(maybe(row), { maxLength: 10 })),
      },
      { requiredKeys: ["a", "s", "n", "xs", "words", "rows"] },
    )
    .map((value) => JSON.parse(JSON.stringify(value)));
}

/** Writes well-typed expressions, choosing with `next`. `names` holds the number variables in scope. */
export function expressions(next: (choices: number) => number) {
  const pick = <T>(choices: T[]): T => choices[next(choices.length)];
  const root = () => pick(["p", "s"]);
  type Writer = (depth: number, names: string[]) => string;
  const writer =
    (leaves: (names: string[]) => string[], branches: Writer[]): Writer =>
    (depth, names) =>
      depth <= 0 || next(6) === 0 ? pick(leaves(names)) : `(${pick(branches)(depth - 1, names)})`;
  const overNumbers =
    (method: string, body: () => Writer): Writer =>
    (d, n) => {
      const [item, index] = [`x${n.length}`, `i${n.length}`];
      return `${list(d, n)}.${method}((${item}, ${index}) => ${body()(d, [...n, item, item, index])})`;
    };
  const search =
    (method: string, operator: string): Writer =>
    (d, n) =>
      `${root()}.rows.${method}(row => ${pick(["row.id", "row.price", "row.id / row.price"])} ${operator} ${number(d, n)})`;

  const number: Writer = writer(
    (names) => [...names, ...names, `${root()}.a`, `${root()}.b`, `(${root()}.o ?? 1)`, "0.1", "0.3", "3", "1"],
    [
      ...["+", "-", "*", "/", "%"].map(
        (operator): Writer =>
          (d, n) =>
            `${number(d, n)} ${operator} ${number(d, n)}`,
      ),
      (d, n) => `${pick(["-", "abs", "floor", "ceil", "round", "half"])}(${number(d, n)})`,
      (d, n) => `round(${number(d, n)}, ${pick([1, 2, 16])})`,
      (d, n) => `${pick(["min", "max"])}(${number(d, n)}, ${number(d, n)})`,
      (d, n) => `${bool(d, n)} ? ${number(d, n)} : ${number(d, n)}`,
      (d, n) => `${list(d, n)}${pick([".sum()", "[0]", "[1] ?? 2", "[-1]"])}`,
      (d, n) => pick([`len(${text(d, n)})`, `${text(d, n)}.word_count()`]),
      overNumbers("count", () => bool),
      (d, n) => `${search("find", "==")(d, n)}.price${pick(["", " ?? 0"])}`,
    ],
  );
  const text: Writer = writer(
    () => [`${root()}.s`, `(${root()}.n ?? "a")`, '"a"'],
    [(d, n) => `${text(d, n)}.lower()`, (d, n) => `${text(d, n)} + ${text(d, n)}`],
  );
  const list: Writer = writer(
    () => [`${root()}.xs`, `${root()}.rows.map(row => row.price)`, "[0.1, 1, 3]"],
    [
      overNumbers("map", () => number),
      overNumbers("filter", () => bool),
      (d, n) => `[...${list(d, n)}, ${number(d, n)}]`,
    ],
  );
  const bool: Writer = writer(
    () => [`has(${root()}.o)`, `present(${root()}.n)`, `(${root()}.n == "a")`, `(${root()}.a > 0)`, "(p.xs == s.xs)"],
    [
      ...["<", "<=", "==", "!="].map(
        (operator): Writer =>
          (d, n) =>
            `${number(d, n)} ${operator} ${number(d, n)}`,
      ),
      (d, n) => `${number(d, n)} <= ${number(d, n)} < ${number(d, n)}`,
      (d, n) => `${bool(d, n)} ${pick(["and", "or"])} ${bool(d, n)}`,
      (d, n) => pick([`not ${bool(d, n)}`, `both(${bool(d, n)}, ${bool(d, n)})`]),
      (d, n) => `${number(d, n)} ${pick(["in", "not in"])} ${list(d, n)}`,
      (d, n) => `${text(d, n)} ${pick(['in ["a", "A"]', "matches /^a/", `== ${text(d, n)}`, `in ${root()}`])}`,
      (d, n) => `${number(d, n)} is int`,
      overNumbers("any", () => bool),
      overNumbers("all", () => bool),
      (d, n) => `${root()}.words.any(word => ${text(d, n)}.contains(word) or ${text(d, n)}.contains(word))`,
      (d, n) => `${root()}.words.all(word => not ${text(d, n)}.contains(word))`,
      search("any", "=="),
      search("all", "!="),
    ],
  );
  return { number, list, bool, pick };
}

export function ruleset(next: (choices: number) => number, typed: boolean): string {
  const { number, list, bool, pick } = expressions(next);
  const rules = [0, 1, 2].slice(next(3)).map((at) => {
    const loop = next(4) === 0 ? `for each in ${list(1, ["shared"])}` : "";
    const names = loop ? ["shared", "each"] : ["shared"];
    const ending = pick(["", "", 'else confirm "c {shared}"', 'else warn "w"']);
    const gate = !ending.includes("warn") && next(6) === 0 ? "gate" : "";
    return `${gate} rule r${at} { ${loop} ${next(3) === 0 ? `when ${bool(2, names)}` : ""} require ${bool(3, names)} ${ending} }`;
  });
  const params = typed ? "p: Data, s: Data" : "p, s";
  return `${CONTRACTS} ruleset r(${params}) { let shared = ${number(2, [])}\n${rules.join("\n")} }`;
}
