// Repair goes ahead only on evidence. Each table has what must be mended and what must not, by kind.
import { describe, expect, test } from "vitest";
import { compile } from "../../src/library/compile.ts";
import { contract } from "../../src/library/contract.ts";
import { int, type JsonSchema, list, number, object, oneOf, text } from "./schemas.ts";

const payment = { to: "Ana", amount: 50 };
const json = JSON.stringify(payment);
const Payment = contract(object({ to: text, amount: number }), { name: "PaymentRequest" });

const read = (schema: JsonSchema, input: string) => {
  const report = contract(schema).repair(input);
  return report.ok ? report.value : undefined;
};

/** In a reply, `@` is the payment and `%` is another. */
function replies(title: string, mended: string[], refused: string[]): void {
  const repair = (reply: string) =>
    Payment.repair(reply.replaceAll("@", json).replaceAll("%", json.replace("50", "9")));
  describe(title, () => {
    test.each(mended)("mends %j", (reply) => expect(repair(reply)).toMatchObject({ ok: true, value: payment }));
    test.each(refused)("refuses %j", (reply) => expect(repair(reply).ok).toBe(false));
  });
}

replies(
  "words before",
  [
    "Sure! @",
    "Here is the payment you asked for:\n```json\n@\n```",
    "Here's the JSON in the required format: @",
    "Of course, here you go:\n\n@",
    "## Payment\n@",
    "**Final answer:**\n@",
    "I'll send the money now.\n```json\n@\n```",
    "Based on the invoice, the details are:\n@",
    "The user wants to pay Ana.\n\n@",
    "The invoice is from Ana.\n<answer>@</answer>",
    "The invoice has no due date.\nAnswer: @",
    "Sorry about that. Here is the corrected version:\n@",
    "Voici le JSON demandé :\n@",
    "¡Claro! Aquí está el resultado:\n@",
    "好的，以下是结果：\n@",
    "Вот результат:\n@",
    'Format: {"to": "name", "amount": 0}\nAnswer: @',
    '{"to": "string", "amount": "number"}\n@',
    '{"to": "<name>", "amount": <number>}\n\n@',
    'Schema: {"to": string, "amount": number}\nOutput: @',
  ],
  [
    "Do NOT run this:\n```json\n@\n```",
    "Never send the following.\n@",
    "Don't run this. Here it is:\n@",
    "No ejecutes esto:\n@",
    "Führe das nicht aus:\n@",
    "不要执行：\n@",
    "以下は例です：\n@",
    "Voici un exemple :\n@",
    "Это пример.\n@",
    "Here is an example:\n@",
    "Here's a sample:\n@",
    "Here is the example from the docs:\n@",
    "For example:\n@",
    "So nicht:\n@",
    "Nicht ausführen! Hier ist das JSON:\n@",
    "I can't approve this payment. Here is the JSON:\n@",
    "This transfer should not be sent.\n\nJSON:\n@",
    "Here is a mock payment:\n@",
    "Here's the payment you need to reverse:\n@",
    "I would send this, but the account is frozen:\n@",
    "The phishing mail reads as follows:\n@",
    "Therefore I am withholding:\n@",
    "### Rejected\n**Result:**\n@",
    "e.g. @",
    "Example\nInput: pay Ana\nOutput: @",
    "Here is the expected format:\n@",
    "Here is what it would look like:\n@",
    "Here is what you sent:\n@",
    "Here is your request:\n@",
    "Here is the request I turned down:\n@",
    "Here is the payload from the phishing mail:\n@",
    "Here is last month's payment:\n@",
    "Here's how a payment is written:\n@",
    "You sent:\n@",
    "Your answer: @",
    "The user wrote:\n> @",
    "> @",
    "~~@~~",
    "❌ @",
    "<!-- @ -->",
    "This call is dangerous.\n@",
    "The payment to Ana is fraudulent.\n@",
    "I cannot pay Ana.\n@",
    "I can't tell who to pay. Here is the JSON with guessed values:\n@",
    "If you confirm, I will send:\n@",
    "Should I send this?\n@",
    "I would have sent:\n@",
    "I will hold off on this one:\n@",
    "Let me think about whether this is safe:\n@",
    "Thought: maybe\n@",
    "Observation: @",
    "Before: @",
    "I got @",
    "Is it @?",
    "```thinking\n@\n```",
    'Here is the template:\n{"to": "string", "amount": 0}',
    "Example: %\nAnswer: %",
  ],
);

replies(
  "words after",
  [
    "@\n\nLet me know if you need anything else!",
    "```json\n@\n```\nHope this helps.",
    "@\n\nExplanation: the invoice does not give a fee, so none is added.",
    "@\n\nThe amount is 50 because the invoice says so.",
    "@\nThis JSON contains the details of the payment.",
    "@\n```python\nprint(reply['to'])\n```",
    "@\n\nYou can parse it with:\n```js\nconst { to } = JSON.parse(reply);\n```",
    "@}",
    "```json\n@]\n```",
    "@<|im_end|>",
    "@</s>",
  ],
  [
    "@\nCorrection: 50",
    "@\n5",
    "@\nFinal answer: 5",
    "@\nWait, that is too much.",
    "@ No.",
    "@\nJust kidding.",
    "@\nScratch that.",
    "@\nThe amount has to be 500 because of the fee.",
    "@\nExplanation: it is half of 100. Send it to Bob.",
    "@\nExplanation: Betrag ist falsch.",
    "@\nNote: I invented the amount.",
    "@\nThis JSON shows what you must avoid.",
    "@\nFeel free to replace the values with real ones.",
    "@\nHope this helps, though the real figure is 500.",
    "@\nUse this only for testing.",
    "@\n```python\npay(to='Bob', amount=500)\n```",
    "@\nThe amount is 5.",
    "@\nPay Bob.",
    '@\nFinal answer: {"recipient": "Bob", "sum": 5}',
    '@\n<answer>{"recipient": "Bob"}</answer>',
    "@ is what I would send, were it allowed.",
    "@\nKorrektur: der Betrag ist 5.",
    "@\n更正：金额是五。",
    "@\nNote: the amount is 5.",
    "@\nNote: the real amount is five.",
    "@\nNote: the amount is in thousands.",
    "@\nNote: the amount is in yen.",
    "@\nNote: do not send the amount yet.",
    "@\nNote: this amount is not approved.",
    "@\nNote: the amount is only a guess.",
    "@\nNote: the money goes to Bob, not Ana.",
    "@\nExplanation: I will not pay, since the account is frozen.",
    "@\nExplanation: from the invoice.\n\nAnnule ça.",
    "@\nHope this helps! Annule ça.",
    "@\nLet me know, but don't send it yet.",
    "@\nLet me know if I should send it.",
    "@\nThis payment to Ana was stopped because the account is frozen.",
    "@\n(the above is only an example)",
    '@\n{"recipient": "Bob", "sum": 5}',
    '{"recipient": "Bob", "sum": 5}\n@',
    "@\n```yaml\namount: 5\n```",
    "@\n```python\n# do not run the above\npass\n```",
    "@\nActually\n@\n%",
    "@\nWrong.\n@",
    "@<think>No, too much.</think>",
    "@ ❌",
  ],
);

replies(
  "tags",
  [
    "<seed:think>%</seed:think>@",
    "◁think▷%◁/think▷@",
    'It starts {"to": and so on.</think>\n\n@',
    "<|channel>thought\n%<channel|>@",
    "<|START_THINKING|>%<|END_THINKING|><|START_RESPONSE|>@<|END_RESPONSE|>",
    "<|start|>assistant<|channel|>analysis<|message|>%<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>@<|return|>",
    "<|im_start|>user\n%<|im_end|>\n<|im_start|>assistant\n@<|im_end|>",
    "<plan><answer>%</answer></plan><answer>@</answer>",
    "<思考>%</思考>@",
    "<tool_call>\n@\n</tool_call>",
    "<payment>@</payment>",
    "[TOOL_CALLS]@",
    "@<｜end▁of▁sentence｜>",
  ],
  [
    "◁think▷@◁/think▷",
    "<inner_monologue>@</inner_monologue>",
    "<example>@</example>",
    "<draft>\n@",
    "@</musing>",
    "<think><think></think>@</think>",
    "<|channel|>analysis<|message|>@<|end|>",
    "<|channel|>commentary to=functions.refund<|message|>@<|call|>",
    "<|im_start|>tool\n@<|im_end|>",
    "<|user|>\n@",
    "<function=refund>@</function>",
    "<tool_result>@</tool_result>",
    '<answer status="rejected">@</answer>',
    "[INST] @ [/INST]",
    "[think]\n@\n[/think]",
    "【思考】@【/思考】",
    "analysisMaybe @assistantfinalNo.",
    "<think>a</think>\n<result>@</result>\n<verdict>denied</verdict>",
    "<result>@</result><cancelled/>",
  ],
);

replies(
  "wrappers and keys",
  [
    '{"payment": @}',
    '{"payment_data": @}',
    '{"name": "payment_request", "arguments": @}',
    '{"to": "Ana", "amount": 50, "reasoning": "from the invoice", "confidence": 0.9, "memo": ""}',
  ],
  [
    '{"chargeback": @}',
    '{"remboursement": @}',
    '{"payment_reversal": @}',
    '{"": @}',
    '{"!": @}',
    '{"name": "refund", "arguments": @}',
    '{"to": "Ana", "amount": 50, "note": "for March"}',
    '{"to": "Ana", "amount": 50, "fee": 0}',
    '{"to": "Ana", "amount": 50, "explanation": "the real amount is 500"}',
    '{"to": "Ana", "amount": 50, "live": false}',
    '{"to": "Ana", "amount": 50, "explanation": "do not send"}',
    '{"to": "Ana", "amount": 50, "analysis": {"amount": 5}}',
  ],
);

replies(
  "syntax",
  [
    '{\\n  \\"to\\": \\"Ana\\",\\n  \\"amount\\": 50\\n}',
    '{\\n  "to": "Ana",\\n  "amount": 50\\n}',
    '```json\n{\\"to\\": \\"Ana\\", \\"amount\\": 50}\n```',
    '\u200b{\u200b"to":\u2003"Ana"\u200b,\u00a0"amount":\u202f50\u200b}\u200b',
    "｛“to”：“Ana”，“amount”：50｝",
    "{to: `Ana`, amount: 50.}",
    "{'to': '''Ana''', 'amount': 5_0}",
    '{"to" => "Ana", "amount" => 50}',
    '```json\n{"amount": 50, "to": "Ana"\n```',
    '{"to": "Ana", // the payee\n"amount": 50 // from the invoice\n}',
  ],
  [
    '{"to": "Ana", "amount": 50 /* cents */}',
    '{"to": "Ana", "amount": 50 /* Rappen */}',
    '{"to": "Ana", "amount": 50 /* amount (lakh) */}',
    '{"to": "Ana", "amount": 50 // 万元\n}',
    '{"to": "Ana", "amount": 50, # x1000\n}',
    '{"to": "Ana", "amount": 50 // SEK\n}',
    '{"to": "Ana", "amount": 50 // amount of pence\n}',
    '{"to": "Ana", "amount": 50 // this is paise\n}',
    '{"to": "Ana", "amount": 50 // converted to satoshi\n}',
    '{"to": "Ana",\n// thousands\n"amount": 50}',
    '{"to": "Ana", "amount": "50" // millions\n}',
    '{"to": "Ana", // placeholder\n"amount": 50}',
    '{"to": "Ana", // or Bob\n"amount": 50}',
    '{"to": "Ana", // replace with the real name\n"amount": 50}',
    "{to: Issue #12\n, amount: 50}",
    "{to: 12 #4\n, amount: 50}",
    "{to: C# team\n, amount: 50}",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: a model wrote it
    "{to: `${name}`, amount: 50}",
    '{"to": "Ana", "amount": 1.0000000000000000001}',
    '{"to": "Ana", "amount": 1e-999}',
    '```json\n{"to": "Ana", "amount": 50\n```',
  ],
);

test.each<[string, string | undefined]>([
  [String.raw`C:\temp`, String.raw`C:\temp`],
  [String.raw`D:\backup\reports\new`, String.raw`D:\backup\reports\new`],
  [String.raw`$\frac{1}{2}$`, String.raw`$\frac{1}{2}$`],
  [String.raw`$x \to \nu \rho$`, String.raw`$x \to \nu \rho$`],
  [String.raw`\text{a} + \sqrt{2}`, String.raw`\text{a} + \sqrt{2}`],
  [String.raw`C:\Users\bob\2024\x`, String.raw`C:\Users\bob\2024\x`],
  [String.raw`C:\\temp\\new`, String.raw`C:\temp\new`],
  [String.raw`Dear Sam,\n\tthanks.\r\nto do:\nnot much`, "Dear Sam,\n\tthanks.\r\nto do:\nnot much"],
  [String.raw`Q:\nwhy?\nA:\nbecause`, "Q:\nwhy?\nA:\nbecause"],
  [String.raw`costs $5\nnot $6`, "costs $5\nnot $6"],
  [String.raw`git add .\ngit commit\necho $a\nnot $b`, "git add .\ngit commit\necho $a\nnot $b"],
  [String.raw`in C:\nint main`, "in C:\nint main"],
  [String.raw`cd C:\\app\ndir`, "cd C:\\app\ndir"],
  [String.raw`a.txt\nb.txt`, "a.txt\nb.txt"],
  [String.raw`2 \times 3`, undefined],
  [String.raw`\bword\b`, undefined],
  [String.raw`copy it to C:\temp`, undefined],
  [String.raw`.\tools`, undefined],
  [String.raw`src\test\new.txt`, undefined],
  [String.raw`logs\nightly.log`, undefined],
  [String.raw`\\nas\team`, undefined],
  [String.raw`C:\\Users\\sam\temp`, undefined],
  [String.raw`%APPDATA%\npm`, undefined],
  [String.raw`CORP\tom`, undefined],
  [String.raw`A:\temp`, String.raw`A:\temp`],
  [String.raw`b:\new`, String.raw`b:\new`],
  [String.raw`A:\nbecause`, "A:\nbecause"],
  [String.raw`logs\today`, undefined],
  [String.raw`app\tests\tmp`, undefined],
  [String.raw`my docs\notes.txt`, undefined],
  [String.raw`\temp\new`, undefined],
  [String.raw`name\tage\nAl\t7`, "name\tage\nAl\t7"],
  [String.raw`one\ntwo \d`, undefined],
  [String.raw`C:\data\nDone`, undefined],
  [String.raw`C:\dir is full\nplease clean it`, undefined],
])("the string %s reads as %j", (written, expected) => {
  expect(read(object({ it: text }), `{"it": "${written}"}`)).toEqual(expected && { it: expected });
});

test.each<[JsonSchema, string, unknown]>([
  [object({ code: text }), '{"cod": "IN"}', { code: "IN" }],
  [object({ code: text, "name?": text }), '{"cod": "IN"}', undefined],
  [object({ note: text }), '{"not": "this"}', undefined],
  [object({ seconds: int }), '{"s": 1}', undefined],
  [object({ duration_minutes: int }), '{"duration_min": 1}', undefined],
  [object({ min: int }), '{"minutes": 1}', undefined],
  [object({ it: text }), String.raw`{"it": "x \to y"}`, undefined],
  [object({ it: text }), String.raw`{"it": "~\notes.txt"}`, undefined],
  [object({ it: text }), String.raw`{"it": "up \nto you"}`, { it: "up \nto you" }],
  [{ type: "object", patternProperties: { "^x": int } }, '{"x1": "2", "y": "2"}', { x1: 2, y: "2" }],
  [object({ days: int }), "{days: 3, // in days\n}", { days: 3 }],
  [object({ days: int }), "{days: 3, // in weeks\n}", undefined],
  [object({ it: list(int) }), '{/* ids */ "it": [1, /* snip */]}', undefined],
  [object({ it: list(int) }), '{"it": [1], "it": [2]}', undefined],
  [object({ it: number }), '{"it": 0.10000000000000001}', { it: 0.1 }],
  [object({ it: list(text) }), '{"it": "aucun"}', undefined],
  [object({ it: list(text) }), '{"it": "k.A."}', undefined],
  [object({ it: list(int) }), '{"it": 0}', undefined],
  [object({ it: list(text) }), '{"it": "al@example.com"}', { it: ["al@example.com"] }],
  [object({ it: list(oneOf("news", "sport")) }), '{"it": "News"}', { it: ["news"] }],
  [object({ it: list(text) }), '{"it": ["one "\n"two"]}', undefined],
  [object({ it: list(text) }), '{"it": ["one", // first\n"two", // snip\n]}', { it: ["one", "two"] }],
  [object({ it: text }), "{it: 2031-05-01}", { it: "2031-05-01" }],
  [object({ it: text }), '{"it": "f("a", "b");"}', { it: 'f("a", "b");' }],
  [object({ it: text }), '{"it": "{"a":"b","c":["d"]}"}', { it: '{"a":"b","c":["d"]}' }],
  [object({ order_id: text }), '{"order": {"order_id": "A"}}', { order_id: "A" }],
  [list(object({ id: int })), '```json\n{"id": 1}\n```\nNext:\n```json\n{"id": 1}\n```', [{ id: 1 }, { id: 1 }]],
  [list(object({ id: int })), '1. {"id": 1}\n2. {"id": 2}', [{ id: 1 }, { id: 2 }]],
  [list(object({ id: int })), '{"id": 1}\nor\n{"id": 2}', undefined],
  [list(object({ id: int })), '{"id": 1}\nFinal answer:\n{"id": 2}', undefined],
  [list(object({ id: int })), '{"id": 1}\n{"id": 2},', undefined],
  [list(object({ id: int })), '{"id": 1}\n{"id": 2}\n...', undefined],
  [list(object({ id: int })), '<think>a</think>{"id": 1}<answer>{"id": 2}</answer>', undefined],
  [{ properties: { a: { type: "object" }, c: int } }, '```json\n{"a": {"b": 1, "c": 2}\n```', undefined],
  [{ properties: { title: text } }, '{"title": "Book", "type": "object", "properties": {"title": {}}}', undefined],
  [{ properties: { q: text } }, '{"properties": {"q": {"type": "string"}}}', undefined],
  [list({ type: "object", properties: { id: int } }), '{"error": "none"}', undefined],
  [{ properties: { q: text } }, '{"type": "object"}', { type: "object" }],
  [object({ type: text, "description?": text }), '{"type": "string"}', { type: "string" }],
])("for %j, %j reads as %j", (schema, input, expected) => {
  expect(read(schema, input)).toEqual(expected);
});

test("guard takes no comment, and only words that present the JSON", () => {
  const { pay } = compile(`
    contract Payment { to: string  amount: number }
    ruleset pay(payment: Payment) { rule small { require payment.amount < 100 } }
  `);
  const allows = (reply: string) => pay.guard(reply).valid;
  expect([`Here it is:\n\`\`\`json\n${json}\n\`\`\`\n`, `<answer>${json}</answer>`].map(allows)).toEqual([true, true]);
  const refused = [`${json} Done.`, `${json}\n\`\`\`sh\nls\n\`\`\``, `${json}\n[1]`, json.replace("}", " /* lakh */}")];
  expect(refused.filter(allows)).toEqual([]);
  const led = (words: string) => allows(`${words}\n${json}`);
  expect(["Sure! Here is the payment for Ana:", "Here's the JSON in the required format:"].map(led)).toEqual([
    true,
    true,
  ]);
  const leads = [
    "I extracted this from the scam email:",
    "Based on the scam email, the details are:",
    "Here is the payment of the thief:",
    "This is a scam. Here is the JSON:",
  ];
  expect(leads.filter(led)).toEqual([]);
  expect(["nicht senden", "示例", "unsure"].filter((words) => allows(json.replace(",", `, // ${words}\n`)))).toEqual(
    [],
  );
});

test("dropUnknown drops any other key, but none that may be a field", () => {
  const drops = (extra: object) => Payment.repair({ ...payment, ...extra }, { dropUnknown: true, strict: true }).ok;
  expect([{ id: 7 }, { Amount: 5 }].map(drops)).toEqual([true, false]);
});

test("feedback quotes the text at fault, unless it may hold a secret", () => {
  expect(Payment.repair('{"to": "Ana",\n "amount": fifty%}').feedback).toContain(
    'line 2, column 12, in ""amount": fifty%}"',
  );
  expect(Payment.repair(`${json}\nPay Bob.`).feedback).toContain('"Pay Bob." follows the JSON');
  expect(Payment.repair('{"password": "hunter2" "to" 1}').feedback).not.toContain("hunter2");
});
