export const SPENDING = `
contract Purchase { cost: number }
ruleset spending(proposal: Purchase, state) {
  rule within_budget { require proposal.cost <= state.budget else "Cost {proposal.cost} is over budget" }
  rule large { require proposal.cost <= 50 else confirm "Needs approval" }
  rule round { require proposal.cost % 1 == 0 else warn "Not a whole amount" }
}
`;

export const MISSPELT = `contract Purchase { cost: number }
ruleset spending(proposal: Purchase) {
  rule cheap { require proposal.cots <= 5 }
}
`;

/** A limit in one file and the ruleset that uses it in another. */
export const LIMITS = (limit: number): string => `const LIMIT = ${limit}\n`;
export const LIMITED = `import { LIMIT } from "./limits.shield"
ruleset limited(proposal) {
  rule under_limit { require proposal.cost <= LIMIT }
}
`;
