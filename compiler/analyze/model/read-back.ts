import type { Json } from "../../../runtime/json.ts";
import type { Query } from "../../symbolic/smt/query.ts";
import type { Model } from "../../symbolic/smt/solver.ts";
import type { Term } from "../../symbolic/smt/term.ts";

/** A proof's query does not bound lengths, and a longer list than this would be no use as an example. */
const MAX_LENGTH = 20_000;

function groupBy<Key>(terms: readonly Term[], keyOf: (term: Term) => Key): Map<Key, Term[]> {
  const groups = new Map<Key, Term[]>();
  for (const term of terms) {
    const key = keyOf(term);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(term);
  }
  return groups;
}

/** A text is a constant, or has a spelling, or else is only equal or unequal to others and can be any new word. */
function textReader(query: Query, model: Model): (term: string) => string {
  const texts = new Map<string, string>();
  for (const term of query.terms) {
    const [subject] = term.operator === "spelling" ? term.args : [];
    if (subject && subject.constant === undefined)
      texts.set(model.member(query.nameOf(subject)), model.text(query.nameOf(term)));
  }
  for (const term of query.texts) texts.set(model.member(query.nameOf(term)), term.constant as string);
  const taken = new Set(texts.values());
  let count = 0;
  const newWord = (): string => {
    const word = count < 26 ? (10 + count++).toString(36) : `a${count++}`;
    return taken.has(word) ? newWord() : word;
  };
  return (term) => {
    const member = model.member(term);
    return texts.get(member) ?? (texts.set(member, newWord()).get(member) as string);
  };
}

/** The JSON that a model gives each of the `unknown` values. It holds only the parts that the query looks at. */
export function readBack(query: Query, model: Model, wholes: readonly Term[]): (Json | undefined)[] {
  const uses = groupBy(query.terms, ({ operator, args }) => `${operator} ${args[0]?.key}`);
  const placeOf = <Place>({ args: [, place] }: Term, evaluate: (name: string) => Place): Place =>
    (place?.constant as Place | undefined) ?? evaluate(query.nameOf(place as Term));

  const textOf = textReader(query, model);

  /** `terms` all stand for one place, such as `items[0]` and `items[i]` where the model makes `i` zero. */
  function read(terms: readonly Term[]): Json | undefined {
    const parts = (operator: string): Term[] => terms.flatMap(({ key }) => uses.get(`${operator} ${key}`) ?? []);
    const part = <Part>(operator: string, get: (name: string) => Part, otherwise: Part): Part => {
      const [term] = parts(operator);
      return term ? get(query.nameOf(term)) : otherwise;
    };
    switch (part("kind_of", model.member, "a_missing")) {
      case "a_null":
        return null;
      case "a_bool":
        return part("truth_of", model.member, "true") === "true";
      case "a_number":
        return part("number_of", model.number, 0);
      case "a_string":
        return part("text_of", textOf, "a");
      case "a_list": {
        const items = groupBy(parts("item_of"), (item) => placeOf(item, model.number));
        const length = Math.max(0, Math.min(part("length_of", model.number, 0), MAX_LENGTH));
        let item: Json = null;
        return Array.from({ length }, (_, position) => {
          const known = items.get(position);
          if (known) item = read(known) ?? null;
          return item;
        });
      }
      case "a_object": {
        const fields = groupBy(parts("field_of"), (field) => placeOf(field, textOf));
        const entries = [...fields].map(([key, known]) => [key, read(known)] as const);
        return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Json;
      }
      default:
        return undefined;
    }
  }

  return wholes.map((whole) => read([whole]));
}
