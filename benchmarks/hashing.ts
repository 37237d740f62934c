// Copying, freezing and hashing a state, against a stable stringifier that only hashes it.
import { hash } from "node:crypto";
import stringify from "fast-json-stable-stringify";
import { anchor } from "../dist/index.js";
import { compare, table } from "./measure.ts";

const patient = (index: number): object => ({
  id: `P-${1000 + index}`,
  name: `Patient number ${index}`,
  age: 20 + (index % 60),
  weight_kg: 50 + ((index * 7) % 400) / 10,
  active: index % 2 === 0,
  contraindications: ["penicillin", "sulfa"],
  limits: { min_dose_mg: 5, max_dose_mg: 100 + index },
  ward: "north",
});

const ward = (size: number): object => ({ patients: Array.from({ length: size }, (_, index) => patient(index)) });

const limits = Object.fromEntries(
  Array.from({ length: 300 }, (_, index) => [`sku_${(index * 37) % 300}`, index * 1.5]),
);

const STATES = {
  "1 record": patient(1),
  "27 records": ward(27),
  "5,400 records": ward(5400),
  "300 keys, flat": limits,
};

const rows = Object.entries(STATES).map(([name, sample]) => {
  const text = JSON.stringify(sample);
  const state: unknown = JSON.parse(text);
  const contenders = { ours: () => anchor(state).hash, peer: () => hash("sha256", stringify(state)) };
  if (contenders.ours() !== contenders.peer()) throw new Error(`The hashes of ${name} differ`);
  const { ours, peer } = compare(contenders);
  return [name, `${text.length}`, (ours / 1000).toFixed(1), (peer / 1000).toFixed(1), `${(peer / ours).toFixed(1)}x`];
});

console.log(
  table(["State", "Bytes", "`anchor(state).hash` (µs)", "fast-json-stable-stringify + SHA-256 (µs)", "Speed-up"], rows),
);
