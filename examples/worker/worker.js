// POST {"proposal": …, "state": …} and get the verdict. The proposal may be a model's raw text.
import { dosing } from "./healthcare.js";

const STATUS = { allow: 200, confirm: 409, deny: 422 };

export default {
  async fetch(request) {
    if (request.method !== "POST") return new Response("Use POST\n", { status: 405, headers: { Allow: "POST" } });
    const body = await request.json().catch(() => undefined);
    if (body?.proposal === undefined) return new Response("Send JSON with a proposal and a state\n", { status: 400 });
    const verdict = dosing.guard(body.proposal, body.state);
    return Response.json(verdict, { status: STATUS[verdict.decision] });
  },
};
