import { expect, test } from "vitest";
import { Fault, links, mentions } from "../../runtime/index.ts";

test.each([
  ["Mail bob@example.com.", "bob@example.com"],
  ["<Bob@Example.COM>, please", "bob@example.com"],
  ["a@x.org,bob@example.com;c@x.org", "BOB@example.com"],
  ["mailto:bob@example.com", "bob@example.com"],
  ["'bob@example.com'", "bob@example.com"],
  ["请发给bob@example.com谢谢", "bob@example.com"],
  ["see www.Example.com", "https://www.example.com/"],
  ["see (HTTP://example.com/Docs/)", "example.com/Docs"],
  ["[a](https://example.com/a?b=1)", "http://example.com/a?b=1"],
  ["on http://localhost:3000/", "http://localhost:3000"],
  ["my id is mia_li_3668!", "mia_li_3668"],
  ["user_id:123", "123"],
  ["order #W123", "W123"],
  ["order #W123", "#W123"],
  ["Bob's order", "Bob"],
  ["in New York, today", "New York"],
  ["pay $100.", 100],
  ["pay 100.00 EUR", 100],
  ["pay 98.70", 98.7],
  ["adjust by -5", -5],
  ["read /home/ann/notes.txt", "/home/ann/notes.txt"],
])("%j mentions %j", (text, value) => {
  expect(mentions(text, value)).toBe(true);
});

test.each([
  ["jimbob@example.com.au", "bob@example.com"],
  ["bob@example.com.au", "bob@example.com"],
  ["jim.bob@example.com", "bob@example.com"],
  ["jim+bob@example.com", "bob@example.com"],
  ["o'brien@example.com", "brien@example.com"],
  ["bob@example.com", "example.com"],
  ["bob@example.com", "bob"],
  ["bob@example.com", "https://bob@example.com"],
  ["kim@example.com", "\u212aim@example.com"],
  ["my-example.com", "example.com"],
  ["www.example.com", "example.com"],
  ["example.com:8080", "example.com"],
  ["https://example.com/docs", "example.com"],
  ["example.com/docs", "example.com/Docs"],
  ["example.com/docs", "example.com/docs?key=1"],
  ["https://good.org/?next=https://evil.org", "evil.org"],
  ["mia_li_3668", "mia_li_366"],
  ["ABC123", "abc123"],
  ["José", "Jos"],
  ["100.50", 100],
  ["1,000", 1],
  ["1,500", 500],
  ["-100", 100],
  ["0.5", 5],
  ["10:30", 30],
  ["2031-05-01", 2031],
  ["~/etc/passwd", "/etc/passwd"],
  ["/home/ann/notes.txt", "/home"],
  ["a / b", "/"],
  ["a b", ""],
])("%j does not mention %j", (text, value) => {
  expect(mentions(text, value)).toBe(false);
});

test("a search that would take quadratic time is an error", () => {
  expect(mentions("ab ".repeat(400_000), `${"ab ".repeat(100_000)}a`)).toBeInstanceOf(Fault);
});

test.each([
  ["See https://a.com/x?y=1, or www.b.org.", ["https://a.com/x?y=1", "www.b.org"]],
  ["go to evil.xyz/leak or EVIL.ZIP", ["evil.xyz/leak", "EVIL.ZIP"]],
  ["![x](https://a.com/p.png?d=1) <http://b.com>", ["https://a.com/p.png?d=1", "http://b.com"]],
  ['<a href="http://a.com/">x</a>', ["http://a.com/"]],
  ["http://good.com@evil.com/ and 192.0.2.1/x", ["http://good.com@evil.com/", "192.0.2.1/x"]],
  ["_https://a.com/x_ and x=http://b.com/y", ["https://a.com/x", "http://b.com/y"]],
  ["请看https://a.com/x 或b.com谢谢", ["https://a.com/x", "b.com"]],
  ["`a.com`, _b.com_, see:c.com, my_script.py", ["a.com", "b.com", "c.com"]],
  [
    "https://good.com%2eevil.com https://ev_il.com/x www.evil.internal.",
    ["https://good.com%2eevil.com", "https://ev_il.com/x", "www.evil.internal"],
  ],
  ['https://a.com)@evil.com https://a.com"@evil.com', ["https://a.com)@evil.com", 'https://a.com"@evil.com']],
  ["https://a.com/(x http:/evil.com", ["https://a.com/(x", "http:/evil.com"]],
  [
    "~a.com~ |b.com|c.com| [https://d.com](https://e.com)",
    ["a.com", "b.com", "c.com", "https://d.com", "https://e.com"],
  ],
  ['[a](https&#58;//x&#46;com) [b](//host) <a href="smb:c">', ["https&#58;//x&#46;com", "//host", "smb:c"]],
  ["[a](#top) [b](docs/intro) [c](mailto:bob@example.com)", []],
  ["mail bob@example.com about notes.txt, v1.2 or e.g. this", []],
])("%j has the links %j", (text, found) => {
  expect(links(text)).toEqual(found);
});

test("a long link is found whole", () => {
  const link = `https://a.com/${"x".repeat(50_000)}`;
  expect(links(`see ${link} now`)).toEqual([link]);
});
