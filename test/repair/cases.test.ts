import { describe, expect, test } from "vitest";
import { contract } from "../../src/library/contract.ts";
import { bool, either, int, type JsonSchema, list, nothing, number, object, oneOf, or, text } from "./schemas.ts";

const REFUSE = Symbol("refuse");

function cases(title: string, schema: JsonSchema, table: [input: string, expected: unknown][]): void {
  const { repair } = contract(schema);
  describe(title, () => {
    test.each(table)("%j", (input, expected) => {
      const report = repair(input);
      expect(report.ok ? report.value : REFUSE, report.feedback).toEqual(expected);
    });
  });
}

const seat = { flight: "LH4", seats: 2 };
const json = JSON.stringify(seat);
const booking = object({ flight: text, seats: { ...int, minimum: 1, maximum: 9 } });

cases("text around the payload", booking, [
  [`\ufeff${json}\r\n`, seat],
  [`~~~json\n${json}\n~~~`, seat],
  [`\`\`\`JSON\r\n${json}\r\n\`\`\`\r\nDone :)`, seat],
  [`Use \`${json}\` here.`, REFUSE],
  [`<answer>${json}</answer>`, seat],
  [`It's "ready" (see [1] and [the docs](http://x.test)):\n${json}`, REFUSE],
  [`- [x] checked\n- [ ] paid\n${json}`, REFUSE],
  [`[2031-01-01 10:00] ${json}`, seat],
  [`I replaced {} and {{name}} with:\n${json}`, seat],
  [`const booking = ${json};`, REFUSE],
  [`${json}\n\nNote: seats must be in [1, 9].`, REFUSE],
  [`${json}, as you asked.`, seat],
  [`\`\`\`python\ndef f(x):\n    return x["a"][0]\n\`\`\`\n${json}`, seat],
  [`\`\`\`python\nbooking = ${json}\n\`\`\``, REFUSE],
  [`An open { brace.\n\`\`\`json\n${json}\n\`\`\``, REFUSE],
  [`[THINK]{"flight": "X", "seats": 1}[/THINK]${json}`, seat],
  [`<|begin_of_thought|>{"seats": 1}<|end_of_thought|>${json}`, seat],
  [`<think effort="low">${json}`, REFUSE],
  [`\`\`\`js\nif (ok) { send({ to: user.id }); }\n\`\`\`\n\`\`\`json\n${json}\n\`\`\``, seat],
  [`The format is {"flight": <string>, "seats": <int>}. So:\n${json}`, seat],
  [`<reasoning>{"flight": "X", "seats": 1}</reasoning>${json}`, seat],
  [`<THINK>a</THINK><think>{</think>${json}`, seat],
  [`{"flight": "X", "seats": 1} hmm, no.</think>${json}`, seat],
  [`${json}<think>or {"flight": "X", "seats": 1}</think>`, REFUSE],
  [`You sent {"flight": "LH4"}; I return ${json}`, REFUSE],
  [`${json}\n{'seats': '2', 'flight': 'LH4'}`, REFUSE],
  [`{"type": "object", "properties": {"flight": {"type": "string"}}}\n${json}`, seat],
  [`"previous": ${json}}`, REFUSE],
  [`<think>${json}</think>`, REFUSE],
  [`<think>${json}</think>I cannot book that.`, REFUSE],
  [`${json}<think>wait, maybe`, REFUSE],
  [`${json}\nCorrection: {"flight": "LH4", "seats": 12}`, REFUSE],
  [`${json}\nCorrection: {"seats": 3}`, REFUSE],
  [`${json}\nActually: {"flight": "LH4", "se`, REFUSE],
  [`${json}\n{`, REFUSE],
  [`[${json}, `, REFUSE],
  [`${json}, ${json.replace("2", "3")}]`, REFUSE],
  [`{"result": ${json}`, REFUSE],
  [`{my result: ${json}, "x": 1`, REFUSE],
  [`${json}, "class": "first"}`, REFUSE],
  [`For example ${json}, but: {"error": "sold out"}`, REFUSE],
  ["", REFUSE],
  ["null", REFUSE],
]);

cases("wrappers", booking, [
  [`{"response": ${json}}`, seat],
  [`{"booking": ${json}}`, REFUSE],
  [`{"FlightBooking": ${json}}`, REFUSE],
  [`{"data": [${json}]}`, seat],
  [`[[${json}]]`, seat],
  [`{"parameters": ${JSON.stringify(json)}}`, seat],
  [`{"status": "ok", "data": ${json}}`, seat],
  [`{"reasoning": "two people", "answer": ${json}}`, seat],
  [JSON.stringify(JSON.stringify(json)), seat],
  [`\`\`\`json\n${JSON.stringify(json)}\n\`\`\``, seat],
  [`{"flight": ["LH4"], "seats": {"value": 2}}`, seat],
  [`{"error": ${json}}`, REFUSE],
  [`{"cancel": ${json}}`, REFUSE],
  [`{"example": ${json}}`, REFUSE],
  [`{"previous_booking": ${json}}`, REFUSE],
  [`{"status": "failed", "data": ${json}}`, REFUSE],
  [`{"name": "cancel_booking", "arguments": ${json}}`, REFUSE],
  [`{"out": ${json}, "back": {"flight": "LH5", "seats": 2}}`, REFUSE],
  [`{"flight": "LH4", "seats": {"max": 2}}`, REFUSE],
  [`{"flight": "LH4", "seats": {"value": 2, "unit": "rows"}}`, REFUSE],
  ["[]", REFUSE],
]);

cases("syntax", booking, [
  [`{"flight": "LH4" "seats": 2}`, seat],
  [`{flight: 'LH4'\n seats: 2}`, seat],
  [`{"seats": 2 "flight": "LH4"}`, seat],
  [`{flight: LH4, seats: 2}`, seat],
  [`{“flight”: ‘LH4’, seats: +2,}`, seat],
  [`{"flight": "LH4" /* "x" */, // it's {fine}\n "seats": 2 # for the pair\n}`, seat],
  [`{"flight": "LH4", #first\n "seats": 2}`, seat],
  [`{"flight": "LH4", "seats": 2, "seats": 2}`, seat],
  [`{"flight": "LH4", "seats": 2.0}`, seat],
  [`{"flight": "LH4", "seats": 2, "se\\u0061ts": 3}`, REFUSE],
  [`{"flight": "LH4", "seats": 1 + 1}`, REFUSE],
  [`{"flight": "LH4", "seats": 2 or 3}`, REFUSE],
  [`{"flight": "LH4", "seats": 2k}`, REFUSE],
  [`{"flight": "LH4", "seats": 02}`, REFUSE],
  [`{"flight": "LH4", "seats": }`, REFUSE],
  [`{"flight": "LH4" or "LH5", "seats": 2}`, REFUSE],
  [`{"flight": "LH" + "4", "seats": 2}`, REFUSE],
  [`{"flight": undefined, "seats": 2}`, REFUSE],
  [`{"flight": string, "seats": 2}`, REFUSE],
  [`{"flight": flightNumber, "seats": 2}`, REFUSE],
  [`{"flight": "LH4", "seats": 2, ...}`, REFUSE],
  [`{"flight": "LH4", "seats": 2 /* }`, REFUSE],
  [`{"flight": "LH4", "seats": 2]`, REFUSE],
]);

const says = (review: string) => ({ review });
cases("what is inside a string", object({ review: text, "by?": text }), [
  [`{"review": "a "so-so", slow "meal" overall"}`, says('a "so-so", slow "meal" overall')],
  [`{"review": ""Superb" they said"}`, says('"Superb" they said')],
  [`{"review": "She said "Go home." and left"}`, says('She said "Go home." and left')],
  [`{"review": "call print("hi") now"}`, says('call print("hi") now')],
  [`{"review": "<img src="a.png" alt="">"}`, says('<img src="a.png" alt="">')],
  [`{"review": "<a href="#top">up</a>"\n}`, says('<a href="#top">up</a>')],
  [`{"review": "a 12" pizza and a 9" one"}`, says('a 12" pizza and a 9" one')],
  [`{"review": "he is 6'2""}`, says(`he is 6'2"`)],
  [`{"review": "the "best" one", "by": "Al "Ace" Wu"}`, { review: 'the "best" one', by: 'Al "Ace" Wu' }],
  [`{'review': 'it's the chef's best'}`, says("it's the chef's best")],
  [`{‘review’: ‘it’s fine’}`, says("it’s fine")],
  [`{“review”: “a “fine” meal”}`, says("a “fine” meal")],
  [`{"review": "one\r\n  two: 2,\n}"}`, says("one\r\n  two: 2,\n}")],
  [`{"review": "\\d+ \\u00e9",}`, says("\\d+ é")],
  [`{"review": "matches \\d+"}`, says("matches \\d+")],
  [`{"review": "caf\\u00e9 \\ud83d\\ude00 \\/ \\\\",}`, says("café 😀 / \\")],
  [`{"review": "</think> \`\`\` // # None",}`, says("</think> ``` // # None")],
  [`{"review": "C:\\new\\dir"}`, says("C:\\new\\dir")],
  [`{"review": "good, "by": "Al"}`, REFUSE],
  [`{"review": "good", "by" "Al"}`, REFUSE],
  [`{"review": "good"; "by": "Al"}`, REFUSE],
  [`{"review": "use "} to close", "by": "Al"}`, REFUSE],
  [`{"review": "good" (mostly), "by": "Al"}`, REFUSE],
  [`{"review": 2.0}`, REFUSE],
  [`{"review": 4.5}`, REFUSE],
  [`{"review": true}`, REFUSE],
  [`{"review": null}`, REFUSE],
  [`{"review": 12345678901234567890}`, REFUSE],
  [`{"review": -12}`, says("-12")],
]);

cases("numbers", object({ kg: number }), [
  ...[" 2.5 ", "+2.5", "2.50", "25e-1"].map((kg): [string, unknown] => [JSON.stringify({ kg }), { kg: 2.5 }]),
  ...[
    "2,5",
    "1 000",
    "1.000",
    "1_000",
    "$5",
    "5kg",
    "0x10",
    "007",
    "1/2",
    "~5",
    "<5",
    "(5)",
    "five",
    "Infinity",
    "1e999",
    "1e-999",
    "0.12345678901234567890",
    " ",
    true,
    null,
  ].map((kg): [string, unknown] => [JSON.stringify({ kg }), REFUSE]),
  [`{"kg": 5.97e24}`, { kg: 5.97e24 }],
  [`{"kg": 9007199254740992}`, { kg: 2 ** 53 }],
  [`{"kg": -9007199254740993}`, REFUSE],
  [`{"kg": 9007199254740993.0}`, REFUSE],
  [`{"kg": 1e999}`, REFUSE],
  [`{"kg": -Infinity}`, REFUSE],
  [`{"kg": 1.234,56}`, REFUSE],
  [`{"kg": 1 250}`, REFUSE],
]);

const guests = (...names: string[]) => ({ guests: names });
cases("lists", object({ guests: list(text) }), [
  [`{"guests": "Mary Ann"}`, REFUSE],
  [`{"guest": "Al"}`, REFUSE],
  [`{"guests": "['Al', 'Bo']"}`, guests("Al", "Bo")],
  [`{"guests": ["Al" "Bo"\n"Cy"]}`, guests("Al", "Bo", "Cy")],
  [`{'guests': ('Al',)}`, guests("Al")],
  [`{'guests': ()}`, guests()],
  [`{guests: [Al, Bo]}`, guests("Al", "Bo")],
  [`{"guests": {"items": ["Al"]}}`, guests("Al")],
  [`{"guests": "Al, Bo"}`, REFUSE],
  [`{"guests": "Al and Bo"}`, REFUSE],
  [`{"guests": "al@example.com bo@example.com"}`, REFUSE],
  [`{"guests": "none"}`, REFUSE],
  [`{"guests": ""}`, REFUSE],
  [`{"guests": null}`, REFUSE],
  [`{"guests": "[\\"Al\\", \\"B"}`, REFUSE],
  [`{"guests": ["Al", null]}`, REFUSE],
  [`{"guests": ["Al",, "Bo"]}`, REFUSE],
  [`{"guests": ["Al", …]}`, REFUSE],
  [`{"guests": ["Al", etc]}`, REFUSE],
  [`{"guests": ["Al", // ... 40 more\n]}`, REFUSE],
  [`{"guests": ["Al" /* and so on */]}`, REFUSE],
  [`{"guests": [#a,\n#b\n]}`, REFUSE],
]);

cases("a list as the answer", list(int), [
  ["The ids are [4, 5].", REFUSE],
  ["Result: []", []],
  [`{"ids": [4, "5"]}`, REFUSE],
  ["7", [7]],
  ["As [1] says, I cannot tell.", REFUSE],
  ["Either [1] or [2, 3].", REFUSE],
  ["[1, 2", REFUSE],
  ["[1 250]", REFUSE],
  [`{"excluded": [4]}`, REFUSE],
]);

cases("an enum as the answer", oneOf("spam", "not_spam"), [
  ["Not spam\n", "not_spam"],
  ['```json\n"spam"\n```', "spam"],
  ["It is not spam.", REFUSE],
]);

cases("a list of text as the answer", list(text), [
  ["I cannot open [[Page]].", REFUSE],
  ['["a "// first\n, "b"]', ["a ", "b"]],
]);

const door = object({ kind: oneOf("door"), locked: bool });
const lamp = object({ kind: oneOf("lamp"), level: or(100, int) });
cases("unions", object({ it: either(door, lamp, nothing) }), [
  [`{"it": {"Kind": "Door", "locked": "FALSE"}}`, { it: { kind: "door", locked: false } }],
  [`{"it": {"kind": "LAMP"}}`, { it: { kind: "lamp", level: 100 } }],
  [`{"it": "{\\"kind\\": \\"lamp\\", \\"level\\": \\"5\\"}"}`, { it: { kind: "lamp", level: 5 } }],
  [`{"it": None}`, { it: null }],
  [`{"it": {"kind": "lamp", "locked": true}}`, REFUSE],
  [`{"it": {"locked": true}}`, REFUSE],
  [`{"it": {"kind": "door", "locked": "maybe"}}`, REFUSE],
  [`{"it": ""}`, REFUSE],
]);

cases(
  "unions of scalars",
  object({ "a?": either(int, list(int)), "b?": either({ ...int, maximum: 5 }, text), "c?": either(bool, number) }),
  [
    [`{"a": "5"}`, { a: 5 }],
    [`{"a": ["5"]}`, { a: [5] }],
    [`{"c": "1"}`, { c: 1 }],
    [`{"b": 9}`, REFUSE],
  ],
);

cases("all defaults", object({ folder: or("/", text), depth: or(1, int) }), [
  ["{}", { folder: "/", depth: 1 }],
  ["```json\n{}\n```", { folder: "/", depth: 1 }],
  [`{"args": {"Depth": "3"}}`, { folder: "/", depth: 3 }],
  ["I will not fill in {} for you.", REFUSE],
  [`{"refusal": "no"}`, REFUSE],
  [`{"reasoning": "I should not do this"}`, REFUSE],
  [`{"depth": null}`, { folder: "/", depth: 1 }],
  [`{"tool": "ls", "args": {"depth": 3}}`, REFUSE],
]);

cases("an open object", { ...object({ table: text, dry_run: or(false, bool) }), additionalProperties: true }, [
  [`{"table": "t", "owner": "me"}`, { table: "t", owner: "me", dry_run: false }],
  [`{"table": "t", "dryRun": true}`, { table: "t", dry_run: true }],
  [`{"result": {"table": "t"}}`, { table: "t", dry_run: false }],
  [`{"table": "t", "dry": true}`, REFUSE],
]);

cases("competing keys", object({ description: text, "descent?": text }), [
  [`{"desc": "a"}`, REFUSE],
  [`{"Description": "a", "DESCRIPTION": "a"}`, { description: "a" }],
  [`{"descr": "a", "descripton": "b"}`, REFUSE],
]);
