import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, SHIELD, scratch, shield, standInEnv } from "../support/index.ts";

const SERVER = join(ROOT, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const POLICY = `
  ruleset in_notes(call, state) {
    rule inside { require call.path.within(state.notes) else "Stay in the notes folder" }
  }
  ruleset read_text_file(call, state) { include in_notes(call, state) }
  ruleset write_file(call, state) {
    include in_notes(call, state)
    rule once {
      require not state.history.any(c => c.tool == "write_file" and c.outcome != "refused" and c.arguments.path == call.path)
      else "Already written"
    }
    rule script { require not call.path.ends_with(".sh") else confirm "It is a script" }
  }
  ruleset wirte_file(call) { rule never { deny "No" } }
`;

async function connect(answers?: ("accept" | "decline")[]) {
  const home = scratch({ "policy.shield": POLICY, "files/notes/a.txt": "one\ntwo\n" });
  const files = join(home, "files");
  writeFileSync(join(home, "state.json"), JSON.stringify({ notes: join(files, "notes") }));
  const options = [
    "--policy",
    "policy.shield",
    "--state",
    "state.json",
    "--pass",
    "move_file,edit_file",
    "list_directory",
  ];
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [SHIELD, "mcp", ...options, "--", process.execPath, SERVER, files],
    cwd: home,
    env: standInEnv(home),
    stderr: "pipe",
  });
  const log = text(transport.stderr as NodeJS.ReadStream);
  const client = new Client({ name: "test", version: "1" }, { capabilities: answers ? { elicitation: {} } : {} });
  const questions: string[] = [];
  if (answers) {
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      questions.push(params.message);
      return { action: answers.shift() ?? "cancel" };
    });
  }
  onTestFinished(() => client.close());
  await client.connect(transport);
  async function call(name: string, path: string, rest: object = {}): Promise<string> {
    const { isError, content } = await client.callTool({ name, arguments: { path: join(files, path), ...rest } });
    return `${isError ? "error" : "ok"}: ${(content as { text: string }[])[0]?.text}`;
  }
  return { client, call, home, files, questions, log };
}

test("guards the filesystem server for the SDK's client", async () => {
  const { client, call, home, files, log } = await connect();
  expect(await call("read_text_file", "notes/a.txt", { head: "1" })).toBe("ok: one");
  expect(await call("list_directory", "notes")).toBe("ok: [FILE] a.txt");
  expect(await call("write_file", "notes/../b.txt", { content: "x" })).toMatch(
    /^error: .*REJECTED.*Stay in the notes/s,
  );
  expect(await call("write_file", "notes/b.txt")).toMatch(/^error: .*content/s);
  expect(await call("create_directory", "notes/new")).toMatch(/^error: .*no ruleset/s);
  expect(await call("write_file", "notes/run.sh", { content: "x" })).toMatch(
    /^error: .*APPROVAL.*Nobody can be asked/s,
  );
  const both = await Promise.all(["first", "second"].map((content) => call("write_file", "notes/c.txt", { content })));
  expect(both).toEqual([expect.stringMatching(/^ok/), expect.stringContaining("Already written")]);
  expect(readFileSync(join(files, "notes/c.txt"), "utf8")).toBe("first");
  expect(["b.txt", "notes/new", "notes/run.sh"].filter((path) => existsSync(join(files, path)))).toEqual([]);

  writeFileSync(join(home, "state.json"), JSON.stringify({ notes: files }));
  expect(await call("write_file", "b.txt", { content: "x" })).toMatch(/^ok/);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("move_file");
  await client.close();

  expect((await log).match(/^shield: .*/gm)).toEqual(["shield: the ruleset wirte_file matches no tool of this server"]);
  const ledger = readFileSync(join(home, ".local/state/shield/ledger.ndjson"), "utf8").trim().split("\n");
  expect(ledger.map((line) => JSON.parse(line).decision).join(" ")).toBe(
    "allow allow deny deny deny confirm allow deny allow",
  );
});

test("confirm becomes an elicitation", async () => {
  const { call, files, questions } = await connect(["decline", "accept"]);
  expect(await call("write_file", "notes/run.sh", { content: "no" })).toContain("Approval was not given");
  expect(await call("write_file", "notes/run.sh", { content: "yes" })).toMatch(/^ok/);
  expect(readFileSync(join(files, "notes/run.sh"), "utf8")).toBe("yes");
  expect(questions[1]).toMatch(/write_file.*"content":"yes".*It is a script/s);
});

test("ends with the server's code, or says why it could not start", () => {
  const cwd = scratch({ "policy.shield": POLICY, "list.json": "[]" });
  const run = (...args: string[]) => shield(["mcp", "--policy", "policy.shield", ...args], { cwd });
  expect(run("--", process.execPath, "-e", "process.exit(7)").status).toBe(7);
  expect(run("--", "./absent")).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot start ./absent") });
  expect(run("--state", "list.json", "--", "true").stderr).toContain("list.json must hold a JSON object");
});
