import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { maskJson, maskRecord, maskSecrets } from "../../runtime/ledger/mask/index.ts";
import { maskText } from "../../runtime/ledger/mask/text.ts";

const token = (prefix: string): string => prefix + "Ab1".repeat(12);

describe("a line", () => {
  test.each([
    ["git clone https://me:hunter2@example.com/r.git", "git clone https://me:***@example.com/r.git"],
    ["psql postgres://app:p@ss:w0rd@db/x", "psql postgres://app:***@db/x"],
    ["redis-cli -u redis://:hunter2@cache", "redis-cli -u redis://:***@cache"],
    [`git push https://${"0a".repeat(20)}@example.com/r`, "git push https://***@example.com/r"],
    ['curl -H "Authorization: Bearer abc.def" example.com', 'curl -H "Authorization: Bearer ***" example.com'],
    ["curl -H 'authorization: Basic dXNlcjpwdw==' example.com", "curl -H 'authorization: Basic ***' example.com"],
    ["curl -H 'Authorization: hunter2' example.com", "curl -H 'Authorization: ***' example.com"],
    ["curl -H 'X-Api-Key: hunter2' -H 'Accept: */*'", "curl -H 'X-Api-Key: ***' -H 'Accept: */*'"],
    ["curl -H X-Auth-Token:hunter2 example.com", "curl -H X-Auth-Token:*** example.com"],
    ["curl -H 'PRIVATE-TOKEN: hunter2'", "curl -H 'PRIVATE-TOKEN: ***'"],
    ["curl -H 'Cookie: a=1; sid=2' example.com", "curl -H 'Cookie: ***' example.com"],
    ["curl -sSu me:hunter2 example.com", "curl -sSu *** example.com"],
    ["curl 'example.com/?access_token=hunter2&page=2'", "curl 'example.com/?access_token=***&page=2'"],
    [`curl -d '{"user": "me", "password": "two words"}'`, `curl -d '{"user": "me", "password": "***"}'`],
    [`curl -d '{"password":"a(b"}'`, `curl -d '{"password":"***"}'`],
    ["API_TOKEN=hunter2 make deploy", "API_TOKEN=*** make deploy"],
    ["export PGPASSWORD='two words'; psql", "export PGPASSWORD=***; psql"],
    ["PGPASSWORD='a b;c d' psql; ls", "PGPASSWORD=*** psql; ls"],
    ['deploy --password "; a \\" b|c" now', "deploy --password *** now"],
    ["A_TOKEN='it'\\''s a;b' B_TOKEN=a\\ b C_TOKEN=$'a b' make", "A_TOKEN=*** B_TOKEN=*** C_TOKEN=*** make"],
    ['docker run -e "DB_PASSWORD=a b;c" web', 'docker run -e "DB_PASSWORD=***" web'],
    ["docker run -e 'DB_PASSWORD=$ecret' web", "docker run -e 'DB_PASSWORD=***' web"],
    ["curl -H 'X-Api-Key: a b;c' example.com", "curl -H 'X-Api-Key: ***' example.com"],
    [`bash -c "TOKEN='a b;c' make"`, 'bash -c "TOKEN=*** make"'],
    ['ssh box "TOKEN=\\"a b;c\\" make"', 'ssh box "TOKEN=*** make"'],
    [`curl -d '{"password": "a b;\\"c"}'`, `curl -d '{"password": "***"}'`],
    ['curl -d "{\\"password\\":\\"a b;c\\"}"', 'curl -d "{\\"password\\":\\"***\\"}"'],
    ["# it's here\nTOKEN='a b;c' make", "# it's here\nTOKEN=*** make"],
    ['id="$(login --password "a b")"', 'id="$(login --password ***)"'],
    ["curl example.com \\\n\t-u me:hunter2", "curl example.com \\\n\t-u ***"],
    ["deploy --password \\\n hunter2", "deploy --password \\\n ***"],
    ["curl 'example.com/?a=1&b=2' -u me:hunter2", "curl 'example.com/?a=1&b=2' -u ***"],
    ["mysql -e 'select 1;' -phunter2", "mysql -e 'select 1;' -p***"],
    ["psql postgres://app:a/b+c@db/x@y", "psql postgres://app:***@db/x@y"],
    ["cat >a.yml <<E\n  db_password: hunter2\nE", "cat >a.yml <<E\n***\nE"],
    [`node -e 'f({ token: "a b" })'`, "node -e 'f({ token: *** })'"],
    ['connect "Server=db;Pwd=hunter2;Uid=me"', 'connect "Server=db;Pwd=***;Uid=me"'],
    ["DB_PASSWORD='a(b;c$d' migrate", "DB_PASSWORD=*** migrate"],
    ["AWS_SECRET_ACCESS_KEY=a/b+c aws s3 ls", "AWS_SECRET_ACCESS_KEY=*** aws s3 ls"],
    ["deploy --password hunter2 --api-key=abc --verbose", "deploy --password *** --api-key=*** --verbose"],
    ["mysql -u root -phunter2 shop", "mysql -u root -p*** shop"],
    ["vault login -no-print hunter2", "vault login -no-print ***"],
    ["htpasswd -bc .htpasswd kim hunter2 && ls", "htpasswd -bc .htpasswd kim *** && ls"],
    ["htpasswd -nb kim hunter2 > users", "htpasswd -nb kim *** > users"],
    ["smbclient //nas/share -U kim%hunter2", "smbclient //nas/share -U ***"],
    ["ldapsearch -D cn=admin -w hunter2", "ldapsearch -D cn=admin -w ***"],
    ["sshpass -p hunter2 ssh -p 22 box", "sshpass -p *** ssh -p 22 box"],
    ["docker login -u me -p hunter2", "docker login -u me -p ***"],
    ["echo hunter2 | docker login --password-stdin", "echo *** | docker login --password-stdin"],
    ["aws configure set aws_secret_access_key hunter2", "aws configure set aws_secret_access_key ***"],
    ["psql -c \"ALTER USER a PASSWORD 'hunter2'\"", "psql -c \"ALTER USER a PASSWORD '***'\""],
    [`use ${token("ghp_")} ${token("sk-")}`, "use *** ***"],
  ])("%s", (line, masked) => {
    expect(maskSecrets(line)).toBe(masked);
  });

  test.each([
    "mkdir -p build && ssh -p 22 box",
    "git commit -m 'auth: refresh the token when it expires'",
    "docker run -u 1000:1000 -p 80:80 web",
    "git clone ssh://git@example.com:22/r.git",
    "curl https://example.com:8080/users/@me",
    "psql --no-password shop",
    "sh -c 'docker login; mkdir -p build'",
    "npm view --registry https://example.com:8080/a/@scope/b",
    "cat tokens.txt secret.md; echo bypass=1",
    'curl -H "Authorization: Bearer $TOKEN" example.com',
    "TOKEN=$(cat token.txt) make",
  ])("leaves %s", (line) => {
    expect(maskSecrets(line)).toBe(line);
  });

  test.each([
    'TOKEN="a$(touch marker)"',
    "TOKEN=a`touch marker`",
    "TOKEN=a;touch marker",
    "echo 'token='; touch marker; echo 'x'",
    "echo 'token='x; touch marker; echo 'x'",
    "# '\necho 'token='; touch marker; echo 'x'",
    'echo "token=a $(touch marker)"',
    "sh -c 'TOKEN=a touch marker'",
    "echo 'Cookie: '$(touch marker)",
  ])("does not hide the command in %s", (line) => {
    expect(maskSecrets(line)).toContain("touch marker");
  });

  test.each([
    "token=",
    "curl ",
    "://a:",
    "-",
    "a-",
    "echo ",
    "token='",
    " ",
    "set ",
    '"token":"',
    "'a' token=b ",
    "curl -u a:",
    "://a:@@",
    'token=\\"',
  ])("gets through a long run of %j", (piece) => {
    expect(maskSecrets(`${piece.repeat(20_000)}\nA_TOKEN=hunter2`)).toMatch(/\*\*\*$/);
  });
});

test.each([
  [
    ["deploy", "--password", "two $words", "now"],
    ["deploy", "--password", "***", "now"],
  ],
  [
    ["deploy", "--password", "$ecret"],
    ["deploy", "--password", "***"],
  ],
  [
    ["env", "API_KEY=a b;c", "make"],
    ["env", "API_KEY=***", "make"],
  ],
  [
    ["curl", "-u", "me:hunter2", "-H", "Authorization: Bearer abc"],
    ["curl", "-u", "***", "-H", "Authorization: Bearer ***"],
  ],
  [
    ["curl", "-H", "X-Api-Key: abc", "https://me:pw@example.com/a"],
    ["curl", "-H", "X-Api-Key: ***", "https://me:***@example.com/a"],
  ],
  [
    ["curl", "example.com/?token=abc&page=2"],
    ["curl", "example.com/?token=***&page=2"],
  ],
  [
    ["mysql", "-phunter2", "", "shop"],
    ["mysql", "-p***", "", "shop"],
  ],
  [
    ["bash", "-c", "TOKEN=abc make deploy"],
    ["bash", "-c", "TOKEN=*** make deploy"],
  ],
  [
    ["bash", "-c", "TOKEN=abc;make"],
    ["bash", "-c", "TOKEN=***;make"],
  ],
])("the argv %j", (argv, masked) => {
  expect(maskRecord({ argv }).argv).toEqual(masked);
});

test("data is masked by the names of its fields too", () => {
  expect(maskJson({ credentials: { key: "a" }, args: ["--token", "a"] })).toEqual({
    credentials: { key: "***" },
    args: ["--token", "***"],
  });
  const data = { user: "me", password: "a b", nested: [{ url: "https://a:b@example.com", tokens: 3 }], none: null };
  expect(maskJson(data)).toEqual({
    ...data,
    password: "***",
    nested: [{ url: "https://a:***@example.com", tokens: 3 }],
  });
});

// In each line, § stands for the secret and ⏎ for a line break.
const AWKWARD = readFileSync(new URL("awkward-secrets.txt", import.meta.url), "utf8")
  .trim()
  .split("\n");

test.each(AWKWARD)("no part of a record keeps the secret in %s", (form) => {
  for (const secret of ["walrus", "hunter2", "Zq8!kfWm"]) {
    const line = form.replaceAll("§", secret).replaceAll("⏎", "\n");
    expect(maskSecrets(line)).not.toContain(secret);
    const record = maskRecord({ argv: ["bash", "-c", line], note: line, data: { command: line, reasons: [line] } });
    expect(JSON.stringify(record)).not.toContain(secret);
  }
});

test("a reason that quotes a secret alone is masked by its command", () => {
  const record = { argv: ["twine", "upload", "-p", "walrus"], note: "`walrus` was refused", data: { why: "walrus?" } };
  expect(maskRecord(record)).toEqual({
    argv: ["twine", "upload", "-p", "***"],
    note: "`***` was refused",
    data: { why: "***?" },
  });
});

test.each([
  ["base64", 32],
  ["base64url", 24],
  ["base64url", 43],
  ["hex", 32],
])("keys in %s of %i characters are masked with no other sign", (encoding, length) => {
  const keys = Array.from({ length: 500 }, (_, seed) =>
    createHash("sha512").update(String(seed)).digest(encoding).slice(0, length),
  );
  const kept = keys.filter((key) => maskSecrets(`tool ${key}`).includes(key));
  expect(kept.length).toBeLessThan(keys.length / 100);
});

const TRAFFIC = new URL("../../../shared/public/commands/traffic.jsonl", import.meta.url);

test.skipIf(!existsSync(TRAFFIC))("few real commands are changed", () => {
  const commands = readFileSync(TRAFFIC, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).command);
  expect(commands.filter((command) => maskSecrets(command) !== command).length).toBeLessThan(commands.length / 25);
});

describe("a tool's result", () => {
  test.each([
    ["A=1\nDB_PASSWORD_PROD=two words; more\r\nB=2", "A=1\nDB_PASSWORD_PROD=***\r\nB=2"],
    [
      '{"id": 7, "clientSecret": "a \\" b", "to": "kim@example.com"}',
      '{"id": 7, "clientSecret": "***", "to": "kim@example.com"}',
    ],
    ["db:\n  password: |\n    one\n    two\n  host: a", "db:\n  password: ***\n  host: a"],
    ["<user>kim</user><password>a b</password>", "<user>kim</user><password>***</password>"],
    ["Your password is hunter2, so keep it.", "Your password is ***, so keep it."],
    ["machine a login kim password hunter2", "machine a login kim password ***"],
    ["See postgres://app:pw@db/x now", "See postgres://app:***@db/x now"],
    [`Use ${token("ghp_")}.`, "Use ghp_***"],
    [`b'one\\n${token("ghp_")}'`, "b'one\\nghp_***'"],
    ["b'A=1\\nPASS_DB=walrus'", "b'A=1\\nPASS_DB=***'"],
    [
      `-----BEGIN PRIVATE KEY-----\n${token("")}\n-----END PRIVATE KEY-----`,
      "-----BEGIN PRIVATE KEY-----***-----END PRIVATE KEY-----",
    ],
  ])("%j", (text, masked) => expect(maskText(text)).toBe(masked));

  test.each([
    "Order #W2378156 for cus_NffrFeUfNV2Hib, 4111 units, to kim99@example.com",
    '{"id": "3f2b8c1e-9d4a-4b7e-8f10-2a6c5d9e0b13", "key": "PROJ-1234", "max_tokens": 100, "next_page_token": "a1"}',
    "commit 0bfdeb4f19978b8a86a474628de96261d018a780",
    "Send the password to kim99@example.com. The token is valid for a day.",
    "const token = await getToken();\nlet password: string;\napiKey: process.env.KEY,",
    "auth/token.go:12:func main() {",
  ])("leaves %j", (text) => expect(maskText(text)).toBe(text));
});
