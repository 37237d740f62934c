import { compile } from "../../src/library/compile.ts";

export const SOURCE = `
contract Payment { amount: number  to: string = "shop" }

agent till {
  tool pay(call: Payment) {
    rule budget { require session.calls("pay").map(c => c.arguments.amount).sum() + call.amount <= 100 }
    rule large { require call.amount <= 50 else confirm "A large payment" }
  }
  tool browse { marks untrusted }
  tool mail { rule clean { require not session.marked("untrusted") else "A page has been read" } }
}
`;

export const { till } = compile(SOURCE);
