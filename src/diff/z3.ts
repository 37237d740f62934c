import type { Z3_ast, Z3_context, Z3_model, Z3_parser_context } from "z3-solver";
import type { Answer, Model, Solver } from "../../compiler/analyze/smt/solver.ts";
import { importPeer } from "../optional-peer.ts";

type Peer = typeof import("z3-solver");
type Api = Awaited<ReturnType<Peer["init"]>>;
type Core = Api["Z3"];

/** Enough to carry any double that is likely to matter. */
const DECIMAL_PLACES = 40;

function parse(z3: Core, context: Z3_context, parser: Z3_parser_context, script: string): Z3_ast[] {
  const parsed = z3.parser_context_from_string(context, parser, script);
  const code = z3.get_error_code(context);
  if (code !== 0) throw new Error(`Z3 refused a formula: ${z3.get_error_msg(context, code)}`);
  z3.ast_vector_inc_ref(context, parsed);
  return Array.from({ length: z3.ast_vector_size(context, parsed) }, (_, at) => z3.ast_vector_get(context, parsed, at));
}

function reader(z3: Core, context: Z3_context, parser: Z3_parser_context, model: Z3_model): Model {
  const evaluate = (term: string): Z3_ast => {
    // Only assertions come out of the parser.
    const [equation] = parse(z3, context, parser, `(assert (= ${term} ${term}))`) as [Z3_ast];
    return z3.model_eval(context, model, z3.get_app_arg(context, z3.to_app(context, equation), 0), true) as Z3_ast;
  };
  return {
    number: (term) => Number.parseFloat(z3.get_numeral_decimal_string(context, evaluate(term), DECIMAL_PLACES)) || 0,
    member: (term) => z3.ast_to_string(context, evaluate(term)),
    text(term) {
      const value = evaluate(term);
      if (!z3.is_string(context, value)) return "";
      const units = z3.get_string_contents(context, value, z3.get_string_length(context, value));
      return units.map((unit) => String.fromCharCode(Math.min(unit, 0xffff))).join("");
    },
  };
}

/** Z3 as WebAssembly. It is loaded by the first question, and `close` ends its threads. */
export class Z3Solver implements Solver {
  #started: Promise<{ peer: Peer; api: Api }> | undefined;

  async solve<Solution>(
    script: string,
    timeoutMs: number,
    read: (model: Model) => Solution,
  ): Promise<Answer<Solution>> {
    this.#started ??= importPeer("z3-solver", "shield diff", () => import("z3-solver")).then(async (peer) => ({
      peer,
      api: await peer.init(),
    }));
    const z3 = (await this.#started).api.Z3;
    // A context of its own keeps an answer from depending on earlier questions, and frees all its memory at once.
    const config = z3.mk_config();
    const context = z3.mk_context(config);
    z3.del_config(config);
    const parser = z3.mk_parser_context(context);
    z3.parser_context_inc_ref(context, parser);
    const solver = z3.mk_simple_solver(context);
    z3.solver_inc_ref(context, solver);
    try {
      const params = z3.mk_params(context);
      z3.params_set_uint(context, params, z3.mk_string_symbol(context, "timeout"), Math.ceil(timeoutMs));
      z3.solver_set_params(context, solver, params);
      for (const fact of parse(z3, context, parser, script)) z3.solver_assert(context, solver, fact);
      const result = await z3.solver_check(context, solver);
      if (result <= 0) return result < 0 ? "impossible" : "undecided";
      const model = z3.solver_get_model(context, solver);
      z3.model_inc_ref(context, model);
      return { solution: read(reader(z3, context, parser, model)) };
    } finally {
      z3.solver_dec_ref(context, solver);
      z3.parser_context_dec_ref(context, parser);
      z3.del_context(context);
    }
  }

  async close(): Promise<void> {
    const started = await this.#started?.catch(() => undefined);
    this.#started = undefined;
    await started?.peer.killThreads(started.api.em);
  }
}
