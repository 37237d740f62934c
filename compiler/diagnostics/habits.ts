// What to write in place of a habit from Rego, CEL, Cedar, Python or JavaScript.
import type { Diagnostic } from "../../grammar/diagnostic.ts";

/** An error inside text that matches gets the help, and the rewrite as its fix. Both may use the groups, as `$1`. */
type Habit = readonly [sign: RegExp, help: string, rewrite?: string | ((matched: string) => string)];

/** In a sign, `PATH` is a whole chain of fields, such as `order.items`. */
const PATH = String.raw`(?<![\w.)\]"\`])[A-Za-z_][\w.]*`;

const LISTS = "write `list.any(x => …)`, `list.all(x => …)`, or `for x in list` in a rule";
const LENGTH = "write `len(x)`";
const MEMBERSHIP = "write `item in list`, or `text.contains(part)`";
const MATCHING = "write `text matches /pattern/`";
const CHOICE = "write `when condition` in a rule, or `condition ? a : b` in an expression";
const QUOTES = "strings take double quotes or backticks";
const FUNCTION = "write a function as `fn name(a, b) = expression`";
const LIST_TYPE = "write a list type as `string[]`";
const MAP_TYPE = "write an object type as `{ … }` or `map<any>`";
const OUTCOME = 'a rule says what must hold: `rule name { require condition else "why" }`';

/** The first that fits is taken. */
const OF_SYNTAX: readonly Habit[] = [
  [/ *&& */, "write `and`", " and "],
  [/ *\|\| */, "write `or`, or `??` for a fallback", " or "],
  [/([=!]=)=/, "write `$1`", "$1"],
  [/ & /, "write `and`", " and "],
  [/ \| (?<!\[\w+ \| )/, "write `or`", " or "],
  [/=</, "write `<=`", "<="],
  [/(?<=\(\w+ )->/, "write `x => …`", "=>"],
  [/\bfunction *\(\w+\) *\{|=> *\{\s*return \w/, "write `x => expression`, with no braces and no `return`"],
  [/<>/, "write `!=`", "!="],
  [/(PATH) is not (?:None|null|nil|undefined)\b/, "write `has($1)`", "has($1)"],
  [/\bis not (?:None|null|nil|undefined)\b/, "write `has(x)`"],
  [/(PATH) is not\b/, "`not` goes before the whole test, as in `not x is string`", "not $1 is"],
  [/(PATH) not matches\b/, "`not` goes before the whole test", "not $1 matches"],
  [/\b(?:is not|not matches)\b/, "`not` goes before the whole test, as in `not x is string`"],
  [/=~|!~/, MATCHING],
  [/!/, "write `not`", "not "],
  [/\b(let|const) (\w+) *:=/, "write `$1 $2 = …`", "$1 $2 ="],
  [/^(\w+) *:=/m, "write `const $1 = …`", "const $1 ="],
  [/(?<=[\n{] *)\b(\w+) *:=/, "write `let $1 = …`", "let $1 ="],
  [/:=/, "name a value with `let name = …`; to compare, write `==`"],
  [/\b(let|const) (\w+) *:[^=\n]+=/, "remove this type; that of a value is inferred", "$1 $2 ="],
  [/\) *(?::|->) *[\w[\]]+ *=/, "remove this type; that of a result is inferred", ") ="],
  [
    /(?<=\b(?:rule|ruleset|fn|const|let|contract|commands|agent) )\w+(?:-\w+)+/,
    "a name has no `-`; join its words with `_`",
    (name) => name.replaceAll("-", "_"),
  ],
  [/\brule "/, "a rule's name has no quotes or spaces, as in `rule no_root`"],
  [/\b(?:Array|ReadonlyArray|List|list|Set|set|Sequence)[<[(](\w+)[>\])]/, LIST_TYPE, "$1[]"],
  [/\b(?:Array|ReadonlyArray|List|list|Set|set|Sequence)[<[]|(?<=: *)\[\w*\]/, LIST_TYPE],
  [/\b(?:Record|Map|map|Dict|dict)[<[(]\w+, *(\w+)[>\])]/, "keys are always strings: write `map<$1>`", "map<$1>"],
  [/\b(?:Record|Map|Dict|dict)[<[]/, MAP_TYPE],
  [/\bOptional\[\w+\]|(?<=\w: *\w+)\?/, "an optional field is written `name?: type`"],
  [/\?\.|\.\?/, "write `a.b ?? fallback` or `has(a.b)`; both cover every step of the path"],
  [/;/, "nothing ends a line here; remove the `;`", ""],
  [/'([^'"\\\n]*)'/, QUOTES, '"$1"'],
  [/'/, QUOTES],
  [/“([^”"\\\n]*)”/, "strings take straight double quotes", '"$1"'],
  [/“/, "strings take straight double quotes"],
  [/#/, "comments start with `//`", "//"],
  [/\/\*/, "comments start with `//` and run to the end of the line"],
  [/\bf"/, "a message fills in `{…}` by itself; drop the `f`", '"'],
  [/\\/, "inside a message's `{…}`, write strings in backticks"],
  [/\*\*/, "there are no powers; multiply instead"],
  [/\blambda (\w+):/, "write `$1 => …`", "$1 =>"],
  [/\b(any|all)\(.* for \w+ in /, "write `list.$1(x => …)`"],
  [/[[(][^\n]* for \w+ in |\[\w+ \|/, "write `list.filter(x => …).map(x => …)`"],
  [/\b(?:some|every) \w+/, LISTS],
  [/\[-?\w*:-?\w*\]/, "write `x.slice(start, end)`"],
  [/\bin [({][^(){}\n]*[,}]/, 'write the choices as a list: `x in ["a", "b"]`'],
  [/(PATH) has (\w+)/, "write `has($1.$2)`", "has($1.$2)"],
  [/(PATH) like ("[^"\n]*")/, "write `text.glob(pattern)`", "$1.glob($2)"],
  [/\b(?:typeof|instanceof) \w+/, "write `x is string`"],
  [
    /\b(?:deny|allow|violation|warn)(?:\[| *\{| if\b| contains\b)|\b(?:permit|forbid) *\(|\bdefault allow *:?=/,
    OUTCOME,
  ],
  [/\b(?:if|elif|then|unless)\b/, CHOICE],
  [/\b(?:def|function|func) \w+|\bfn \w+\([^\n]*\) *\{/, FUNCTION],
  [/\breturn\b/, "a function is one expression, with no `return`; a rule says `require condition`"],
  [/\b(?:assert|ensure)\b/, "write `require` in a rule, or `expect` in a test"],
  [/^(?:let|var)\b/m, "outside a ruleset, write `const`", "const"],
  [/\b(?:const|var)(?= \w+ =)(?<!^\w+)/m, "in a ruleset or a rule, write `let`", "let"],
  [/\brequire\b(?<=\b(?:ruleset|tool) [^{}]*\{\s*require)/, OUTCOME],
  [/\bruleset \w+ \{/, "name what it judges: `ruleset name(proposal) { … }`"],
  [/, (?=")(?<=\brequire [^\n[({]*)/, "a message follows `else`", " else "],
  [/:$(?<=\b(?:when|for) .*)/m, "no `:` follows a `when` or a `for`", ""],
  [/\b(?:interface|class|struct) (\w+)/, "write `contract $1 { … }`", "contract $1"],
  [/\benum (\w+)/, 'write `type $1 = "a" | "b"`'],
  [/\bexport /, "every declaration can be imported; remove `export`", ""],
  [/\bpackage \w+/, "a file needs no package; remove this line"],
  [/\bimport [\w*]|^from \S+ import\b/m, 'write `import { name } from "./file.shield"`'],
  [/\bfor \(|\bfor \w+ of\b/, "write `for item in list`"],
  [/\b(AND|OR|NOT|IN)\b/, "operators are in lower case", (word) => word.toLowerCase()],
  [/=>/, "`x => …` goes only inside a list method, as in `items.all(x => x > 0)`"],
  [/=/, "to compare, write `==`", "=="],
  [/\bmatches\b/, "write `x matches /pattern/`, or `not x matches /pattern/`"],
  [/\//, "a pattern goes after `matches`, in a `const`, or in the brackets of `find_all` or `@pattern`"],
  [/(?![a-z])\p{L}/iu, 'names are ASCII; quote any other field, as in `a["größe"]`'],
];

/** The same thing under another name. */
const RENAMED: readonly Habit[] = Object.entries({
  any: /(?<=\.)(?:some|exists)\b/,
  all: /(?<=\.)every\b/,
  lower: /(?<=\.)(?:toLowerCase|lowerAscii|casefold)\b/,
  upper: /(?<=\.)(?:toUpperCase|upperAscii)\b/,
  trim: /(?<=\.)strip\b/,
  replace: /(?<=\.)replaceAll\b/,
  slice: /(?<=\.)(?:substring|substr)\b/,
  flat: /(?<=\.)flatten\b/,
  entries: /(?<=\.)items(?=\()/,
  trim_prefix: /(?<=\.)removeprefix\b/,
  trim_suffix: /(?<=\.)removesuffix\b/,
  number: /\b(?:float|double|Number|parseFloat|to_number|decimal)\b|\b(?:int|parseInt)(?=\()/,
  int: /\b(?:integer|Long|long|uint)\b/,
  string: /\b(?:str|String)\b/,
  time: /\b(?:timestamp|datetime|Date\.parse)(?=\()/,
  true: /\bTrue\b/,
  false: /\bFalse\b/,
}).map(([ours, sign]) => [sign, `did you mean \`${ours}\`?`, ours]);

const OF_ARGUMENTS: readonly Habit[] = [
  [/\.(?:exists|any)\((\w+), */, "write `list.any($1 => …)`", ".any($1 => "],
  [/\.(all|filter|map)\((\w+), */, "write `list.$1($2 => …)`", ".$1($2 => "],
  [/(PATH)\.count\(\)/, LENGTH, "len($1)"],
];

const OF_NAMES: readonly Habit[] = [
  ...OF_ARGUMENTS,
  [/\.exists_one\b/, "write `list.count(x => …) == 1`"],
  [/(?<!\.)\b(?:count|size|length)\((?![^()]*(?:,|=>))/, LENGTH, "len("],
  [/\b(?:exists|defined)\((?=[\w.]+\))/, "write `has(x)`", "has("],
  [/(?<=: *)(?:Date|datetime|date)\b(?![.(])/, 'a date is a text: write `string @format("date-time")`'],
  [/(?<=: *)unknown\b/, "did you mean `any`?", "any"],
  [/(PATH)\.(?:(?:size|len|length)\(\)|length\b|size\b)/, LENGTH, "len($1)"],
  [/\b(?:length|size)\b|\bcount\((?!\w+ =>|\()/, LENGTH],
  [/\.(?:isEmpty|is_empty)\b/, "write `len(x) == 0`"],
  [/\[_\]/, LISTS],
  [
    /\b(?:input\b|(?:request|object|self|this)(?=\.))(?<=\b(?:ruleset|tool|fn) [^(){}]*\((\w+).*?)/s,
    "what is judged has the name that its parameter gives it: here, `$1`",
    "$1",
  ],
  [
    /\bdata(?=\.)(?<=\bruleset \w+\([^,)]*, *(\w+).*?)/s,
    "the state has the name that its parameter gives it: here, `$1`",
    "$1",
  ],
  [
    /\binput\b(?!\()/,
    "what is judged is a parameter, as in `ruleset name(proposal)`; in a command policy, it is `cmd`",
  ],
  [/(PATH) is (?:None|nil|undefined)\b/, "write `not has($1)`", "not has($1)"],
  [/\b(?:undefined|None|nil)\b/, "write `null`, or test with `has(x)`"],
  [/\b(starts|ends)with\(([\w.]+), */, "it is a method: write `$2.$1_with(…)`", "$2.$1_with("],
  [/(?<!\.)\b(lower|upper|trim|sum|sort|keys|values)\(([\w.]+)\)/, "it is a method: write `$2.$1()`", "$2.$1()"],
  [/\bsorted\(/, "write `list.sort()`"],
  [/(PATH)\.(abs|floor|ceil|round)\(\)/, "it is a function: write `$2($1)`", "$2($1)"],
  [/\b[Mm]ath\.(abs|min|max|floor|ceil|round)\b/, "write `$1(…)`", "$1"],
  [/\bObject\.(keys|values|entries)\(([\w.]+)\)/, "write `$2.$1()`", "$2.$1()"],
  [/\b(?:includes|contains|containsAny|containsAll|hasOwnProperty)\b/, MEMBERSHIP],
  [/\b(?:re|regex)\.\w+\(|\b(?:match|matches|test|re_match)\(/, MATCHING],
  [/\bobject\.get\(|\.(?:get|orValue)\(/, "write `a.b ?? fallback`"],
  [/\bis_(string|number|null|object)\(([\w.]+)\)/, "write `$2 is $1`", "$2 is $1"],
  [/\b(?:isinstance|type|is_array|is_boolean|Array\.isArray)\(/, "write `x is string`, `x is list` and so on"],
  [/\bnet\.cidr_contains\(|\.isInRange\(/, "write `ip.in_cidr(range)`"],
  [/\b(?:sprintf|format|toString)\(/, 'a message fills in `{…}` by itself; elsewhere, write `"a" + string(x)`'],
  [/\bconcat\(/, "write `[...a, ...b]` for lists, `a + b` for texts, or `list.join(separator)`"],
  [/\.reduce\(/, "write `list.map(x => …).sum()`, or `list.count(x => …)`"],
  [
    /\b(?:Date\.|time\.|datetime\.)?now(?:_ns)?\b/,
    "a policy has no clock; pass the time in the state, or read `session.now` in an agent",
  ],
  [/\bis (?:array|Array)\b/, "did you mean `list`?", "is list"],
  [/\bis dict\b/, "did you mean `object`?", "is object"],
  [/\b(?:array|Array|list|List)\b/, LIST_TYPE],
  [/\b(?:object|Object|dict)\b/, MAP_TYPE],
  [/\bstandard\b/, 'write `import { standard } from "shieldlang/rulesets/commands.shield"`'],
  ...RENAMED,
];

function habitsBehind({ code, help }: Diagnostic): readonly Habit[] {
  if (code === "syntax") return OF_SYNTAX;
  if (code === "wrong-arguments") return OF_ARGUMENTS;
  // What is known of an object's own fields is the better help.
  return code === "unknown-name" || code === "unknown-method" || (code === "unknown-field" && !help) ? OF_NAMES : [];
}

/** How much of the text on each side of an error is looked at. */
const BEFORE = 2000;
const AFTER = 200;

/** The diagnostic, with the help for the habit that led to it if there is one. `text` is its file's. */
export function withHabit(diagnostic: Diagnostic, text: string): Diagnostic {
  const { fix, ...rest } = diagnostic;
  const { file, start } = diagnostic.labels[0].span;
  const from = Math.max(0, start - BEFORE);
  const nearby = text.slice(from, start + AFTER);
  for (const [sign, help, rewrite] of habitsBehind(diagnostic)) {
    const matches = [...nearby.matchAll(new RegExp(sign.source.replace("PATH", PATH), `${sign.flags}g`))];
    const match = matches.find(({ index, 0: { length } }) => from + index <= start && start < from + index + length);
    if (!match) continue;
    const fill = (template: string): string => template.replace(/\$(\d)/g, (_, group) => match[group] ?? "");
    const span = { file, start: from + match.index, end: from + match.index + match[0].length };
    const rewritten = typeof rewrite === "string" ? fill(rewrite) : rewrite?.(match[0]);
    return {
      ...rest,
      help: fill(help),
      ...(rewritten !== undefined && { fix: { span, text: rewritten } }),
    };
  }
  return diagnostic;
}
