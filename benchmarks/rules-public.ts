// Policies that others wrote: a 3 MB database that changes a row at a time, and ports from Gatekeeper and Cedar.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { anchor, load, type Ruleset } from "../dist/index.js";
import { compare, median, table } from "./measure.ts";
import type { Data } from "./rules/workload.ts";

const PUBLIC = join(import.meta.dirname, "../../shared/public");

const read = (path: string): string => readFileSync(join(PUBLIC, path), "utf8");

/** The database with each of its tables `copies` times as long. */
function enlarged(database: Data, copies: number): Data {
  const repeat = (rows: Data): Data =>
    Object.fromEntries(
      Array.from({ length: copies }, (_, copy) =>
        Object.entries(rows).map(([id, row]) => [copy > 0 ? `${id}-${copy}` : id, row]),
      ).flat(),
    );
  return Object.fromEntries(Object.entries(database).map(([name, rows]) => [name, repeat(rows)]));
}

async function changingState(): Promise<string> {
  const { rulesets } = await load(join(PUBLIC, "tau-bench/today/airline.shield"));
  const { validate } = rulesets.cancel_reservation as Ruleset;
  const rows = [1, 10].map((copies) => {
    const database = enlarged(JSON.parse(read("tau-bench/airline.db.json")), copies);
    const text = JSON.stringify({ ...database, now: Date.parse("2024-05-15T20:00:00Z"), history: [], messages: [] });
    const ids = Object.keys(database.reservations);
    let state = anchor<Data>(JSON.parse(text));
    assert.ok(!validate({ reservation_id: ids[0] }, state).failed.includes("Db"));
    function change(turn: number): unknown {
      const id = ids[turn % ids.length] as string;
      const { reservations } = state.value;
      const row = { ...reservations[id], total_baggages: turn % 3 };
      state = anchor({ ...state.value, reservations: { ...reservations, [id]: row } });
      return validate({ reservation_id: id }, state);
    }
    const times = compare({ parse: () => JSON.parse(text), change }, 100, copies > 1 ? 7 : 31);
    return [text.length / 1e6, times.parse / 1e6, times.change / 1e6, times.change / times.parse];
  });
  return table(["State (MB)", "`JSON.parse` (ms)", "Change a row, anchor and validate (ms)", "Ratio"], rows);
}

function summary(times: readonly number[]): number[] {
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  return [mean, median(times), Math.max(...times)];
}

async function ports(): Promise<string> {
  const externs = { ...(await import(pathToFileURL(join(PUBLIC, "ports/externs.mjs")).href)) };
  const checks: number[] = [];
  const parses: number[] = [];
  for (const file of readdirSync(join(PUBLIC, "ports/cases")).filter((each) => each.endsWith(".json"))) {
    const name = basename(file, ".json");
    const [, path = ""] = /from "(.*?)"/.exec(read(`ports/cases/${name}.shield`)) ?? [];
    const { check } = (await load(join(PUBLIC, "ports/cases", path), { externs })).rulesets.policy as Ruleset;
    const cases = JSON.parse(read(`ports/cases/${file}`)).map(({ proposal, state = null, expect }: Data) => {
      assert.equal(check(proposal, state), expect === "allow", name);
      return { proposal, text: JSON.stringify(proposal), state: anchor(state) };
    });
    const times = compare(
      {
        check: (i) => check(cases[i % cases.length].proposal, cases[i % cases.length].state),
        parse: (i) => JSON.parse(cases[i % cases.length].text),
      },
      200,
    );
    checks.push(times.check);
    parses.push(times.parse);
  }
  return table(
    ["Ported policies (ns)", "Mean", "Median", "Worst"],
    [
      ["`check`", ...summary(checks)],
      ["`JSON.parse` of the proposal", ...summary(parses)],
    ],
  );
}

if (existsSync(PUBLIC)) console.log(`${await changingState()}\n${await ports()}`);
else console.log(`Skipped: there is no ${PUBLIC}`);
