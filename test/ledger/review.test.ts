import { expect, test } from "vitest";
import { maskForReview } from "../../runtime/ledger/mask/index.ts";

test.each([
  ["psql <<E\nDROP TABLE a;\nE"],
  ["echo reboot >> ~/.zshrc"],
  ["TOKEN= rm -rf x"],
  ["mysql -uroot -phunter2 -e 'drop database x'", "mysql -uroot -p*** -e 'drop database x'"],
  ["curl -u 'bob:s3cret' -X DELETE https://a.test", "curl -u *** -X DELETE https://a.test"],
  ["cat > .env <<E\nAPI_KEY=hunter2\nDEBUG=1\nE", "cat > .env <<E\nAPI_KEY=***\nDEBUG=1\nE"],
  ["python3 <<E\ntoken = abc123; os.remove('x')\nE", "python3 <<E\ntoken = ***; os.remove('x')\nE"],
])("a person who approves %j sees what it does", (line, shown = line) => {
  expect(maskForReview(line, true)).toBe(shown);
});

test("a private key in what is written is hidden whole", () => {
  const key = (body: string) => `-----BEGIN PRIVATE KEY-----${body}-----END PRIVATE KEY-----`;
  expect(maskForReview(key(`\n${"Ab3+".repeat(16)}\n${"Cd4/".repeat(16)}\nEf5=\n`), false)).toBe(key("***"));
});
