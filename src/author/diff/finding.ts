import type { Direction, Finding, Relation } from "./change.ts";
import type { Evidence } from "./evidence.ts";

type Status = "shown" | "ruled out" | "open";

function statusOf(direction: Direction, { examples, ruledOut }: Evidence): Status {
  if (examples.some((example) => example.direction === direction)) return "shown";
  return ruledOut.includes(direction) ? "ruled out" : "open";
}

function relationOf(looser: Status, stricter: Status): Relation {
  if (looser === "open" || stricter === "open") return "unknown";
  if (looser === "shown") return stricter === "shown" ? "changed" : "looser";
  return stricter === "shown" ? "stricter" : "equivalent";
}

const clause = (status: Status, what: string): string[] =>
  ({
    shown: [],
    "ruled out": [`It is proved that nothing is newly ${what}.`],
    open: [`There is neither an example nor a proof of whether anything is newly ${what}.`],
  })[status];

/** What the evidence comes to. The advice is for when that is `unknown`. */
export function findingOf(evidence: Evidence, advice: readonly string[] = []): Finding {
  const [looser, stricter] = [statusOf("looser", evidence), statusOf("stricter", evidence)];
  const relation = relationOf(looser, stricter);
  const clauses =
    looser === stricter
      ? clause(looser, "let through or held back")
      : [...clause(looser, "let through"), ...clause(stricter, "held back")];
  const reason = [...clauses, ...advice].join(" ");
  return {
    relation,
    examples: evidence.examples,
    ruledOut: evidence.ruledOut.filter((direction) => statusOf(direction, evidence) === "ruled out"),
    reason: relation === "unknown" ? reason : undefined,
  };
}
