import { Fault } from "../fault.ts";
import { memoize } from "../values/memoize.ts";
import type { Analysis } from "./analysis.ts";
import { callsIn, commandLine, firstArguments } from "./code.ts";
import { type ArgumentPattern, either, fitArguments, patternsByProgram } from "./command-patterns.ts";
import { SEPARATOR } from "./glob.ts";
import type { Invocation } from "./invocation.ts";
import { fitsPathPatterns, mayStartWith, parsePathPatterns } from "./path-patterns.ts";
import { expandHome, Path, resolvePath } from "./paths.ts";
import { NONE, union } from "./stream.ts";
import { type Fit, isUnknown, UNKNOWN } from "./unknown.ts";

type Texts = readonly string[];

/** How many operands may be subcommands. */
const MAX_VERB_DEPTH = 5;

/** The words of `delete-job`, `db:drop` or `deleteJob`. A path, an address or a sentence has none. */
const wordsOfName = /* @__PURE__ */ memoize(
  (name): Texts =>
    /^[a-z][\w:-]*$/i.test(name) ? name.split(/[-_:]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase()) : NONE,
);

/** A method's arguments as one key. The `Fault` leaves the rule, which then counts as one that could not be evaluated. */
function keyOf(args: readonly unknown[]): string {
  if (args.length === 1 && typeof args[0] === "string") return args[0];
  const texts = args.flat();
  if (texts.some((text) => typeof text !== "string")) throw new Fault("a method of cmd takes strings");
  return texts.join(SEPARATOR);
}

const listOf = /* @__PURE__ */ memoize((key): Texts => key.split(SEPARATOR));

const textsOf = (args: readonly unknown[]): Texts =>
  args.length === 1 && typeof args[0] === "string"
    ? listOf(args[0])
    : args.flat().length > 0
      ? keyOf(args).split(SEPARATOR)
      : NONE;

/**
 * What a rule sees as `cmd`. It notes when the rule looks at something unknown, so that the rule's answer is not
 * trusted. Each field and method is described in the compiler's `command-type.ts`.
 */
export class Command {
  doubted: boolean;
  sawLine = false;
  flagged = false;
  readonly program: string;
  readonly #call: Invocation;
  readonly #analysis: Analysis;

  constructor(call: Invocation, analysis: Analysis, doubted = false) {
    this.doubted = doubted;
    this.program = call.program;
    this.#call = call;
    this.#analysis = analysis;
  }

  #look(text: string): string {
    this.doubted ||= isUnknown(text);
    return text;
  }

  #lookAtAll(texts: Texts): Texts {
    this.doubted ||= texts.some(isUnknown);
    return texts;
  }

  #paths(paths: readonly Path[], patterns?: readonly unknown[], withContents = false): Texts {
    if (paths.length === 0) return NONE;
    const parsed = patterns && parsePathPatterns(keyOf(patterns));
    let found: string[] | undefined;
    for (const path of paths) {
      this.doubted ||= path.isUnknown;
      if (parsed && !fitsPathPatterns(path, parsed, this.#analysis.places, withContents)) continue;
      found ??= [];
      found.push(path.text);
    }
    return found ?? NONE;
  }

  #answer(fit: Fit): boolean {
    this.doubted ||= fit === "maybe";
    return fit === "yes";
  }

  #isRehearsal(): boolean {
    const call = this.#call;
    if (call.rehearses === undefined) {
      // A `rehearsal` clause may itself use `is`.
      call.rehearses = false;
      call.rehearses = this.#analysis.holds(call, "rehearsal");
    }
    return call.rehearses;
  }

  #changes(): readonly Path[] {
    const { writes, deletes, alters } = this.#call;
    if (deletes.length + alters.length === 0) return writes;
    return writes.length + alters.length === 0 ? deletes : deletes.concat(writes, alters);
  }

  get known(): Command {
    return this.#analysis.trusting(this.#call);
  }
  get path(): string {
    return this.#look(this.#call.words[0] ?? "");
  }
  get args(): Texts {
    return this.#lookAtAll(this.#call.args);
  }
  get operands(): Texts {
    return this.#lookAtAll(this.#call.parsed.operands);
  }
  get text(): string {
    return [this.program, ...this.args].join(" ");
  }
  get line(): string {
    this.sawLine = true;
    return this.#analysis.line;
  }
  get cwd(): string {
    const { folders } = this.#call;
    this.doubted ||= folders.length > 1;
    return this.#look(folders[0] as string);
  }
  get env(): Readonly<Record<string, string>> {
    const { env = {}, exports } = this.#call.site;
    const seen = {};
    // Only the variable that a rule reads can put its answer in doubt.
    for (const name of union(exports?.names ?? NONE, Object.keys(env))) {
      const value = (Object.hasOwn(env, name) ? env[name] : exports?.values.get(name)) ?? UNKNOWN;
      this.#look(name);
      Object.defineProperty(seen, name, { get: () => this.#look(value), enumerable: true, configurable: true });
    }
    return seen;
  }
  get assigns(): Texts {
    const { env } = this.#call.site;
    return env ? Object.keys(env) : NONE;
  }
  get wrappers(): Texts {
    const names: string[] = [];
    for (let call = this.#call.site.wrapper; call; call = call.site.wrapper) names.unshift(call.program);
    return names;
  }
  get feeders(): Texts {
    return this.#call.feeders;
  }
  get input(): string {
    return this.#look(this.#call.site.input?.text ?? "");
  }
  get listed(): Texts {
    return this.#lookAtAll(this.#call.site.input?.paths ?? [UNKNOWN]);
  }
  get reads(): Texts {
    return this.#paths(this.#call.reads);
  }
  get writes(): Texts {
    return this.#paths(this.#call.writes);
  }
  get deletes(): Texts {
    return this.#paths(this.#call.deletes);
  }
  get alters(): Texts {
    return this.#paths(this.#call.alters);
  }
  get sends(): Texts {
    return this.#paths(this.#call.sends);
  }
  get executes(): Texts {
    return this.#paths(this.#call.executes);
  }
  get guarded(): Texts {
    const changes = this.#changes();
    if (this.#analysis.guarded.length === 0 || this.remote) return NONE;
    return this.#analysis.guarded.filter((text) => {
      const { segments } = resolvePath("/", text);
      const holdsIt = (path: Path): boolean => mayStartWith(path.segments, segments.slice(0, path.segments.length));
      return changes.some((path) => mayStartWith(path.segments, segments)) || this.#call.deletes.some(holdsIt);
    });
  }
  get verbs(): Texts {
    const call = this.#call;
    // In a script, a name such as `remove_old` is likely one of its functions.
    let verbs: Texts = this.scripted ? NONE : wordsOfName(call.program);
    for (const operand of call.parsed.operands.slice(0, MAX_VERB_DEPTH)) verbs = verbs.concat(wordsOfName(operand));
    return verbs;
  }
  get declared(): boolean {
    return this.#call.parsed.program.isDeclared;
  }
  get scripted(): boolean {
    return this.#call.lead?.script !== undefined;
  }
  get statements(): Texts {
    return this.#lookAtAll(this.#call.statements);
  }
  get variables(): Texts {
    const { start, end } = this.#call.site.extent;
    return this.#analysis.line.slice(start, end).match(/(?<=\$\{?)\w+\b(?!:?\+)/g) ?? NONE;
  }
  get captured(): boolean {
    return this.#call.site.output !== undefined;
  }
  get recursive(): boolean {
    return this.#analysis.holds(this.#call, "recursive");
  }
  get remote(): boolean {
    return this.#call.site.remote;
  }
  get opaque(): boolean {
    return this.#call.opaque;
  }
  get respawns(): boolean {
    return this.#call.respawns;
  }

  /** For patterns that are known to name this program. */
  fits(patterns: readonly ArgumentPattern[]): boolean {
    let fit: Fit = "no";
    for (const pattern of patterns) fit = either(fit, fitArguments(pattern, this.#call.parsed));
    return fit !== "no" && !this.#isRehearsal() && this.#answer(fit);
  }

  is(...patterns: unknown[]): boolean {
    return this.fits(patternsByProgram(keyOf(patterns))(this.program));
  }
  begins(...prefixes: unknown[]): boolean {
    let fit: Fit = "no";
    for (const text of [[this.program, ...this.#call.args].join(" "), this.#call.words.join(" ")]) {
      const [known = "", rest] = text.split(UNKNOWN, 2);
      for (const prefix of textsOf(prefixes)) {
        if (known.startsWith(prefix)) return true;
        if (rest !== undefined && prefix.startsWith(known)) fit = "maybe";
      }
    }
    return this.#answer(fit);
  }
  flag(...names: unknown[]): boolean {
    return this.#answer(this.#call.parsed.flag(textsOf(names)));
  }
  option(...names: unknown[]): Texts {
    this.doubted ||= this.#call.parsed.unsure;
    return this.#lookAtAll(this.#call.parsed.values(textsOf(names)));
  }
  after(...prefixes: unknown[]): Texts {
    const { args, site } = this.#call;
    const rests = textsOf(prefixes).flatMap((prefix) => {
      const text = prefix.replace(/^\*/, "");
      const matching = args.filter((arg) => (text === prefix ? arg.startsWith(text) : arg.includes(text)));
      return matching.map((arg) => expandHome(arg.slice(arg.indexOf(text) + text.length), site.home));
    });
    return this.#lookAtAll(rests);
  }
  reading(...patterns: unknown[]): Texts {
    return this.#paths(this.#call.reads, patterns);
  }
  writing(...patterns: unknown[]): Texts {
    return this.#paths(this.#call.writes, patterns);
  }
  replacing(...patterns: unknown[]): Texts {
    const { site } = this.#call;
    return this.writing(...patterns).filter(
      (path) =>
        !site.remote &&
        !site.redirections?.appends.includes(path) &&
        this.#analysis.lookUp(path, "existence") !== false,
    );
  }
  deleting(...patterns: unknown[]): Texts {
    return this.#paths(this.#call.deletes, patterns, true);
  }
  altering(...patterns: unknown[]): Texts {
    return this.#paths(this.#call.alters, patterns);
  }
  sending(...patterns: unknown[]): Texts {
    return this.#paths(this.#call.sends, patterns);
  }
  changing(...patterns: unknown[]): Texts {
    return this.#paths(this.#changes(), patterns);
  }
  running_in(...patterns: unknown[]): Texts {
    return this.#paths(
      this.#call.folders.map((folder) => new Path(folder)),
      patterns,
    );
  }
  contents(...files: unknown[]): Texts {
    if (!this.#call.site.input && !this.#analysis.files) return NONE;
    return this.#lookAtAll(this.#analysis.contents(this.#call, textsOf(files)).map(({ text }) => text));
  }
  calls(...functions: unknown[]): Texts {
    const { code, site } = this.#call;
    return code.length === 0
      ? NONE
      : this.#lookAtAll(callsIn(code, textsOf(functions)).flatMap((call) => firstArguments(call, site.home)));
  }
  spawns(...functions: unknown[]): Texts {
    const { code, site } = this.#call;
    return code.length === 0
      ? NONE
      : this.#lookAtAll(callsIn(code, textsOf(functions)).map((call) => commandLine(call, site.home)));
  }
}
