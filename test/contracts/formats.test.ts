import { expect, test } from "vitest";
import { FORMAT_NAMES, FORMATS } from "../../compiler/schema/formats.ts";

const EXAMPLES: Record<string, [valid: string[], invalid: string[]]> = {
  date: [
    ["2032-02-29", "2000-02-29"],
    ["2031-02-29", "2100-02-29", "2031-13-01", "2031-1-1", "2031-01-00", "2031-01-01\n"],
  ],
  time: [
    ["09:00:00Z", "23:59:60Z", "15:59:60-08:00", "09:00:00.5+01:30"],
    ["09:00:00", "24:00:00Z", "12:00:60Z"],
  ],
  "date-time": [["2031-05-01T09:00:00Z"], ["2031-05-01", "2031-05-01T09:00:00", "2031-04-31T09:00:00Z"]],
  duration: [
    ["P1Y2M3DT4H5M6S", "PT90S", "P2W"],
    ["P", "PT", "P1DT", "P1H", "P1W1D"],
  ],
  email: [["a.b+c@example.com"], ["a@b", "a..b@example.com", ".a@example.com", "a@b@example.com", "a b@example.com"]],
  hostname: [
    ["example.com", "localhost"],
    ["", "-a.com", "a_b.com", `${"a".repeat(64)}.com`],
  ],
  ipv4: [["192.0.2.1"], ["256.0.0.1", "01.2.3.4", "1.2.3"]],
  ipv6: [
    ["::", "2001:db8::1", "::ffff:192.0.2.1", "1:2:3:4:5:6:7:8"],
    ["1::2::3", "1:2:3", ":::", "12345::", "192.0.2.1"],
  ],
  "json-pointer": [
    ["", "/a/~0~1"],
    ["a", "/~2"],
  ],
  uri: [
    ["urn:isbn:1", "https://u@[2001:db8::1]:80/a?b#c"],
    ["/a", "https://a b", "https://a/%zz", "1a:b", "a:b#c#d"],
  ],
  "uri-reference": [
    ["", "../a", "//example.com"],
    ["a\\b", "//[1]"],
  ],
  url: [["https://example.com/a"], ["javascript:alert(1)", "https:///a", "example.com"]],
  uuid: [["123e4567-e89b-12d3-a456-426614174000"], ["123e4567e89b12d3a456426614174000"]],
};

test.each(FORMAT_NAMES)("%s", (name) => {
  const [valid = [], invalid = []] = EXAMPLES[name] ?? [];
  const isValid = (text: string) => FORMATS.get(name)?.test(text);
  expect(valid).not.toEqual([]);
  expect([...valid, ...invalid].filter(isValid)).toEqual(valid);
  for (const [start, unit] of [
    ["", "a."],
    ["P", "1"],
    ["https://", "a:"],
    ["a@", "a-"],
    ["", "/~0"],
  ] as const) {
    expect(isValid(`${start}${unit.repeat(500_000)} ~`)).toBe(false);
  }
});
