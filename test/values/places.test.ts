import { posix, win32 } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Fault } from "../../runtime/fault.ts";
import { host, within } from "../../runtime/values/index.ts";
import { withinAnywhere } from "../../runtime/values/within.ts";

const outcome = <T>(result: T | Fault): T | "fault" => (result instanceof Fault ? "fault" : result);
const built = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 8 });

test.each<[boolean | "fault", string, string, string?]>([
  [true, "/etc", "/etc/"],
  [true, "/tmp/../etc/passwd", "/etc"],
  [true, "//etc/./my file", "/etc"],
  [true, "/../../etc", "/"],
  [true, "../../etc/passwd", "/etc", "/home/me"],
  [true, "src/a.ts", "src"],
  [true, "src/a.ts", ".", "/work"],
  [true, "a", ".."],
  [true, "src\\a.ts", "/work", "/work"],
  [true, "~/.ssh/id", "~/.ssh"],
  [true, "c:/WINDOWS/x/..\\System32", "C:\\Windows"],
  [true, "\\\\?\\C:\\Windows\\x", "C:\\Windows"],
  [true, "\\\\?\\UNC\\srv\\share\\x", "//SRV/share", "C:\\"],
  [true, "..\\..\\Windows", "C:\\Windows", "C:\\Users\\me"],
  [true, "\\Windows\\x", "C:\\Windows", "C:\\Users"],
  [false, "/etcetera", "/etc"],
  [false, "/etc/../tmp", "/etc"],
  [false, "/", "/etc"],
  [false, "src/../../x", "src"],
  [false, "/tmp/x", "~/.ssh"],
  [false, "D:\\Windows", "C:\\Windows"],
  [false, "C:\\work\\..\\Windows", "C:\\work"],
  [false, "C:\\Windows", "/etc"],
  [false, "/tmp/x", "C:\\Windows"],
  ["fault", "etc/passwd", "/etc"],
  ["fault", "/work/src", "src"],
  ["fault", "../project/src/a", "src"],
  ["fault", "/ETC/passwd", "/etc"],
  ["fault", "/et*/passwd", "/etc"],
  ["fault", "/e[st]c/passwd", "/etc"],
  [false, "/*.log", "/etc"],
  ...[
    "/**/.ssh/id_rsa",
    "/home/**",
    "/home/d**/id_rsa",
    "/home/dev/{.ssh,x}/id_rsa",
    "/home/{x,dev/.ssh}/id_rsa",
    "{/home/dev/.ssh,/x}/id_rsa",
    "/home/dev/{x,{y,.s}sh}/id_rsa",
    "/home/dev/{.ssh,{x}}/id_rsa",
    "/home/de{a..z}/.ssh",
    "/home/$USER/.ssh/id_rsa",
    "/home/$\u007bUSER}/.ssh/id_rsa",
    "/home/$key",
    "/home/%USERNAME%/.ssh",
    "/home/$(whoami)/.ssh",
    "/home/`whoami`/.ssh",
    "/home/dev/@(.ssh)/id_rsa",
    "/home/dev/(.ssh|x)/id_rsa",
    "/home/dev/.[[:alpha:]]sh",
    "/home/dev/.SS*",
    '/home/dev/.s"s"h',
    "/home/dev/.s\\sh",
    "/home/dev/x/$EMPTY/../.ssh",
    "/home/dev/x/**/../.ssh",
    "/home/dev/x/.?/.ssh",
    "/home/dev/x/'..'/.ssh",
    `/${"{a,b}".repeat(500)}`,
  ].map((path): ["fault", string, string] => ["fault", path, "/home/dev/.ssh"]),
  ["fault", "/work/{..,x}/etc", "/work"],
  ["fault", "/work/$\u007bx:-..}/etc", "/work"],
  ["fault", "$dir/x", "/work", "/work"],
  ["fault", "/home/dev/a/b/.ssh", "/home/**/.ssh"],
  ["fault", "/etc/passwd", "/{etc,var}"],
  [true, "/work/src/**/*.{ts,js}", "/work"],
  [true, "/work/routes/$id.tsx", "/work"],
  [true, "/work/{{name}}/a,b", "/work/{{name}}"],
  [true, "/work/.env*", "/work"],
  [false, "/tmp/$USER/**/{a,b}", "/home/dev/.ssh"],
  [false, "/home/dev/Main$1.class", "/home/dev/.ssh"],
  [false, "/home/dev/caf%C3%A9", "/home/dev/.ssh"],
  [false, "/home/dev/{a,b}/.ssh", "/home/dev/.ssh"],
  [false, "/app/[id]/page.ts", "/app/admin"],
  [true, "/etc/*.conf", "/etc"],
  ["fault", "/cafe\u0301/x", "/caf\u00e9"],
  ["fault", "/etc\\passwd", "/etc"],
  ["fault", "\\\\etc\\passwd", "/etc"],
  ["fault", "/work/..\\etc", "/work"],
  ["fault", "/work/%2e%2e/etc", "/work"],
  ["fault", "/work/.. /etc", "/work"],
  ["fault", "/etc/passwd\0/../../work", "/work"],
  ["fault", " /etc", "/etc", "/work"],
  ["fault", "", "/work", "/work"],
  ["fault", "/work", ""],
  ["fault", "/work", "/work", ""],
  ["fault", "~/x", "/work", "/work"],
  ["fault", "$HOME/x", "/work", "/work"],
  ["fault", "/home/me/.ssh/id", "~/.ssh"],
  ["fault", "~/../me/.ssh", "~/.ssh"],
  ["fault", "file:///etc/passwd", "/work", "/work"],
  ["fault", "C:\\x", "/work", "/work"],
  ["fault", "C:x", "C:\\work", "C:\\work"],
  ["fault", "/Windows/x", "C:\\Windows"],
  ["fault", "C:\\Windows.\\x", "C:\\Windows"],
  ["fault", "C:\\Windows::$INDEX_ALLOCATION\\x", "C:\\Windows"],
  ["fault", "C:\\PROGRA~1\\x", "C:\\Program Files"],
  ["fault", "C:\\wor\u212a\\x", "C:\\work"],
  ["fault", "C:\\work\\nul.txt", "C:\\work"],
  ["fault", "\\\\.\\C:\\Windows", "C:\\Windows"],
  ["fault", "\\\\server\\c$\\Windows", "C:\\Windows"],
])("within is %s for %j in %j", (expected, path, dir, base) => {
  expect(outcome(within(path, dir, base))).toBe(expected);
});

test.each([
  [posix, "/a/b", built("/", "a", "b", "A", ".", "..", "../", "\\")],
  [win32, "C:\\a\\b", built("/", "\\", "a", "A", "b", ".", "..\\", "C:\\", "D:/")],
])("an answer from within is also Node's: %#", (system, base, paths) => {
  const property = fc.property(paths, fc.constantFrom(".", "..", "a", base, `${base}/a`), (path, dir) => {
    const answer = within(path, dir, base);
    const [first = ""] = system.relative(system.resolve(base, dir), system.resolve(base, path)).split(system.sep);
    const sameRoot = system.parse(system.resolve(base, path)).root === system.parse(base).root;
    return answer instanceof Fault || answer === (sameRoot && first !== "..");
  });
  fc.assert(property, { seed: 7, numRuns: 5000 });
});

test("the shortcut for plain paths changes no answer", () => {
  const paths = built("/", "/a", "a", "A", "b", ".", "..", "_", " ", "@");
  const property = fc.property(paths, paths, fc.option(paths, { nil: undefined }), (path, dir, base) => {
    return outcome(within(path, dir, base)) === outcome(withinAnywhere(path, dir, base));
  });
  fc.assert(property, { seed: 8, numRuns: 20_000 });
});

test.each([
  ["HTTPS://Example.COM.:8443/a b?c#d", "example.com"],
  ["https://good.example:pw@evil.example/", "evil.example"],
  ["https://good.example#@evil.example", "good.example"],
  ["postgres://db_1.example", "db_1.example"],
  ["http://192.0.2.1./", "192.0.2.1"],
  ["http://[2001:0DB8:0:0:0:0:0:1]:80", "[2001:db8::1]"],
  ["http://[0::1]", "[::1]"],
])("the host of %s", (url, expected) => {
  expect(host(url)).toBe(expected);
});

test.each([
  "example.com",
  " https://example.com",
  "https:/example.com",
  "https:///example.com",
  "https://good.example\\@evil.example",
  "https://a@b@example.com",
  "https://exa\tmple.com",
  "https://%65xample.com",
  "https://exämple.com",
  "https://\u212a.example",
  "https://example.com..",
  "https://example.com:99999",
  "javascript://example.com/",
  "http://3221225985",
  "http://0xc0.0.2.1",
  "http://192.0.2.010",
  "http://192.513",
  "http://[::ffff:c000:201]",
  "http://[::ffff:192.0.2.1]",
  "http://[1::2::3]",
])("%j has no sure host", (url) => {
  expect(host(url)).toBeInstanceOf(Fault);
});

test("an answer from host is also the URL standard's", () => {
  const groups = fc.array(fc.constantFrom("0", "0", "00", "a", "10", ""), { minLength: 3, maxLength: 9 });
  const authorities = fc.oneof(
    built("a", "B", ".", "1", "0x", "1.1.", "@", ":", "/", "\\", "%41", "#"),
    groups.map((parts) => `[${parts.join(":")}]`),
  );
  const property = fc.property(authorities, (authority) => {
    const answer = host(`http://${authority}`);
    return answer instanceof Fault || answer === new URL(`http://${authority}`).hostname.replace(/\.$/, "");
  });
  fc.assert(property, { seed: 9, numRuns: 10_000 });
});
