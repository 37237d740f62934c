// Runs the named benchmarks, or all of them, each in a process of its own.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";

const NOT_BENCHMARKS = ["all", "measure"];

const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.slice(0, -".ts".length))
  .filter((name) => !NOT_BENCHMARKS.includes(name));
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark called ${unknown}. Choose from: ${all.join(", ")}`);
  process.exit(2);
}

for (const name of wanted.length > 0 ? wanted : all) {
  console.log(`## ${name}\n`);
  const script = join(import.meta.dirname, `${name}.ts`);
  if (spawnSync(process.execPath, ["--import", "tsx", script], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
