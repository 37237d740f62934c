import type { Z3_ast, Z3_context, Z3_model, Z3_parser_context, Z3_solver } from "z3-solver";
import type { Answer, Model, Solver } from "../../../compiler/symbolic/smt/solver.ts";
import { importPeer } from "../../system/optional-peer.ts";

type Peer = typeof import("z3-solver");
type Api = Awaited<ReturnType<Peer["init"]>>;

/** Enough to carry any double that is likely to matter. */
const DECIMAL_PLACES = 40;

/** Text reaches Z3 on its stack, which a whole script could overflow. */
const COMMANDS_PER_CALL = 2_000;

/** At least this long after its time-out Z3 is stopped by force. Some of its procedures do not watch the clock. */
const GRACE_MS = 300;

/** Past this Z3 gives up on the question. */
const MAX_MEGABYTES = 400;

/** One script, in a context of its own, so that the answer does not depend on earlier questions. */
class Question {
  readonly #z3: Api["Z3"];
  readonly #context: Z3_context;
  readonly #parser: Z3_parser_context;
  readonly #solver: Z3_solver;

  constructor(z3: Api["Z3"], script: readonly string[], timeoutMs: number) {
    const config = z3.mk_config();
    z3.set_param_value(config, "timeout", `${Math.ceil(timeoutMs)}`);
    const context = z3.mk_context(config);
    z3.del_config(config);
    this.#z3 = z3;
    this.#context = context;
    this.#parser = z3.mk_parser_context(context);
    z3.parser_context_inc_ref(context, this.#parser);
    this.#solver = z3.mk_simple_solver(context);
    z3.solver_inc_ref(context, this.#solver);
    for (let from = 0; from < script.length; from += COMMANDS_PER_CALL) {
      const commands = script.slice(from, from + COMMANDS_PER_CALL).join("\n");
      for (const fact of this.#parse(commands)) z3.solver_assert(context, this.#solver, fact);
    }
  }

  /** Positive if there is a solution, negative if there is none, and zero if Z3 gave up. */
  check(): Promise<number> {
    return this.#z3.solver_check(this.#context, this.#solver);
  }

  model(): Model {
    const [z3, context] = [this.#z3, this.#context];
    const model = z3.solver_get_model(context, this.#solver);
    z3.model_inc_ref(context, model);
    const evaluate = (term: string): Z3_ast => this.#evaluate(model, term);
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

  free(): void {
    this.#z3.solver_dec_ref(this.#context, this.#solver);
    this.#z3.parser_context_dec_ref(this.#context, this.#parser);
    this.#z3.del_context(this.#context);
  }

  /** The assertions among the commands. */
  #parse(commands: string): Z3_ast[] {
    const [z3, context] = [this.#z3, this.#context];
    const parsed = z3.parser_context_from_string(context, this.#parser, commands);
    const code = z3.get_error_code(context);
    if (code !== 0) throw new Error(`Z3 refused a formula: ${z3.get_error_msg(context, code)}`);
    z3.ast_vector_inc_ref(context, parsed);
    const length = z3.ast_vector_size(context, parsed);
    return Array.from({ length }, (_, at) => z3.ast_vector_get(context, parsed, at));
  }

  #evaluate(model: Z3_model, term: string): Z3_ast {
    const [z3, context] = [this.#z3, this.#context];
    const [equation] = this.#parse(`(assert (= ${term} ${term}))`) as [Z3_ast];
    return z3.model_eval(context, model, z3.get_app_arg(context, z3.to_app(context, equation), 0), true) as Z3_ast;
  }
}

/** Z3 as WebAssembly. It is loaded by the first question, and `close` ends its threads. */
export class Z3Solver implements Solver {
  #started: { readonly peer: Peer; readonly api: Api } | undefined;

  async solve<Solution>(
    script: readonly string[],
    timeoutMs: number,
    read: (model: Model) => Solution,
  ): Promise<Answer<Solution>> {
    if (!this.#started) {
      const peer = await importPeer("z3-solver", "shield diff", () => import("z3-solver"));
      // A thread that is ended just after its last answer would complain on standard error.
      this.#started = { peer, api: await peer.init({ printErr: () => {} }) };
      this.#started.api.Z3.global_param_set("memory_max_size", `${MAX_MEGABYTES}`);
    }
    const question = new Question(this.#started.api.Z3, script, timeoutMs);
    let stopping: Promise<void> | undefined;
    const timer = setTimeout(
      () => {
        stopping = this.close();
      },
      timeoutMs + Math.max(GRACE_MS, Math.min(timeoutMs, 5 * GRACE_MS)),
    );
    // It rejects if Z3 runs out of memory, or once its threads are ended.
    const result = await question.check().catch(() => undefined);
    clearTimeout(timer);
    if (result === undefined || stopping) {
      await (stopping ?? this.close());
      return "undecided";
    }
    const answer = result > 0 ? { solution: read(question.model()) } : result < 0 ? "impossible" : "undecided";
    question.free();
    return answer;
  }

  async close(): Promise<void> {
    const started = this.#started;
    this.#started = undefined;
    await started?.peer.killThreads(started.api.em);
  }
}
