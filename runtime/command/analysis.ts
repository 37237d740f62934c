import { Fault } from "../fault.ts";
import { unanchored } from "../json.ts";
import type { Externs } from "../types.ts";
import { showThrown } from "../values/show.ts";
import { Code } from "./code.ts";
import { Command } from "./command.ts";
import { isGlob } from "./glob.ts";
import type { Extent, Invocation, Lead } from "./invocation.ts";
import { Budget } from "./limits.ts";
import { isInside, type Path, type Places, placesOf, resolvePath } from "./paths.ts";
import type { Programs } from "./programs.ts";
import { NONE, type Stream } from "./stream.ts";
import type { Effect, Evaluate, PathEffect } from "./tables.ts";
import type { DecideOptions, Decision, FileFact } from "./types.ts";
import { isUnknown } from "./unknown.ts";

/** A part of the line that could not be seen through. */
interface Obstacle {
  readonly rule: "unparseable" | "unknown-program" | "unknown-code" | "too-large" | "program-error";
  readonly message: string;
  readonly extent: Extent;
}

/** Each path is matched against many patterns, so it counts as this many more characters. */
const PATH_COST = 64;

function addTexts(value: unknown, into: string[], budget: Budget): string[] {
  if (Array.isArray(value)) for (const item of value) addTexts(item, into, budget);
  else {
    const text = String(value);
    budget.spend(text.length + 1);
    into.push(text);
  }
  return into;
}

/** All that is found out about one line. */
export class Analysis {
  readonly line: string;
  readonly programs: Programs;
  readonly places: Places;
  readonly guarded: readonly string[];
  readonly budget = new Budget();
  /** Each wrapper comes before the commands inside it. */
  readonly calls: Invocation[] = [];
  readonly obstacles: Obstacle[] = [];
  /** What the line has written so far, by path. */
  files: Map<string, Stream> | undefined;
  /** The symbolic links that the line has made so far. */
  links: readonly (readonly [path: string, target: string])[] = NONE;
  /** Variables whose attributes keep an assignment from meaning what it says. */
  untracked: readonly string[] = NONE;
  /** The variables that the line has exported so far. */
  exported: readonly string[] = NONE;
  /** What the host's own code threw. */
  details: Set<string> | undefined;
  /** What is being analysed, once the line itself is done. */
  lead: Lead | undefined;
  readonly leads: [lead: Lead, analyse: () => void][] = [];
  wants: Decision["wants"];
  readonly supplied: DecideOptions["files"];
  readonly #state: unknown;
  readonly #externs: Externs;

  constructor(line: string, programs: Programs, options: DecideOptions, externs: Externs) {
    this.line = line;
    this.programs = programs;
    this.places = placesOf(options);
    this.supplied = options.files;
    this.guarded = options.guarded ?? NONE;
    this.#state = unanchored(options.state);
    this.#externs = externs;
  }

  obstruct(rule: Obstacle["rule"], message: string, extent: Extent): void {
    if (!this.lead) this.obstacles.push({ rule, message, extent });
  }

  #fact(text: string, need: "text" | "existence"): FileFact {
    if (!this.supplied || isUnknown(text)) return false;
    const path = text.replace(/^\/(?=[A-Z]:)/, "");
    const known = this.supplied[path];
    if (known === undefined && this.wants?.[path] !== "text")
      this.wants = Object.assign(this.wants ?? {}, { [path]: need });
    return known ?? false;
  }

  /** What the host says is at a path, or at the end of its links. */
  lookUp(path: string, need: "text" | "existence"): string | boolean {
    const fact = this.#fact(path, need);
    const found = typeof fact === "object" ? this.#fact(fact.leadsTo, need) : fact;
    return typeof found === "object" || found;
  }

  /** Adds where the links in the project lead. To delete a link is not to delete what it leads to. */
  withTargets(paths: readonly Path[], effect: PathEffect): readonly Path[] {
    const { project } = this.places;
    return paths.flatMap((path) => {
      const { text, segments } = path;
      const glob = segments.findIndex((segment, index) => index >= project.segments.length && isGlob(segment));
      const end = glob >= 0 ? glob : segments.length - (effect === "deletes" ? 1 : 0);
      const isInProject = end > project.segments.length && isInside(text, project.text);
      const fact = isInProject && this.#fact(`/${segments.slice(0, end).join("/")}`, "existence");
      return typeof fact === "object"
        ? [path, resolvePath("/", [fact.leadsTo, ...segments.slice(end)].join("/"))]
        : path;
    });
  }

  evaluate(expression: Evaluate, cmd: Command): unknown {
    try {
      const value = expression(cmd, this.#state, this.#externs);
      return value instanceof Fault ? this.#confide(value) : value;
    } catch (error) {
      return error instanceof Fault ? error : this.#confide(new Fault("a value could not be read", showThrown(error)));
    }
  }

  #confide(fault: Fault): Fault {
    if (fault.detail !== undefined) this.details = (this.details ?? new Set<string>()).add(fault.detail);
    return fault;
  }

  /** The command as `cmd.known` and the `program` clauses see it: an unknown word raises no doubt that counts. */
  trusting(call: Invocation): Command {
    call.known ??= new Command(call, this, true);
    return call.known;
  }

  /** The value of one `program` clause. An error in it is reported, and the value is then absent. */
  #clause(call: Invocation, clause: Evaluate): unknown {
    const value = this.evaluate(clause, this.trusting(call));
    if (!(value instanceof Fault)) return value;
    this.obstruct("program-error", `What ${call.program} does cannot be worked out: ${value.cause}`, call.site.extent);
    return undefined;
  }

  /** The texts that each clause of a kind gives, for those clauses that apply. */
  each(call: Invocation, effect: Effect): readonly (readonly string[])[] {
    const clauses = call.parsed.program.effects.get(effect);
    if (!clauses) return NONE;
    let found: string[][] | undefined;
    for (const clause of clauses) {
      const value = this.#clause(call, clause);
      if (value === undefined) continue;
      const texts = addTexts(value, [], this.budget);
      if (found) found.push(texts);
      else found = [texts];
      // A later clause may ask for the calls in this code.
      if (effect === "code") call.code = call.code.concat(texts.map((text) => new Code(text)));
    }
    return found ?? NONE;
  }

  all(call: Invocation, effect: Effect): readonly string[] {
    const found = this.each(call, effect);
    return found.length > 1 ? ([] as string[]).concat(...found) : (found[0] ?? NONE);
  }

  holds(call: Invocation, effect: Effect): boolean {
    for (const clause of call.parsed.program.effects.get(effect) ?? NONE)
      if (this.#clause(call, clause) === true) return true;
    return false;
  }

  /** Each path as it would resolve in each of the folders. */
  resolve(folders: readonly string[], paths: readonly string[]): Path[] {
    const resolved: Path[] = [];
    for (const path of paths) {
      if (path === "") continue;
      for (const folder of folders) {
        this.budget.spend(folder.length + path.length + PATH_COST);
        const whole = resolvePath(folder, path);
        resolved.push(whole);
        for (const [link, target] of this.links) {
          this.budget.spend(PATH_COST);
          if (whole.text.startsWith(`${link}/`))
            resolved.push(resolvePath("/", target + whole.text.slice(link.length)));
        }
        if (path[0] === "/") break;
      }
    }
    return resolved;
  }

  remember(path: string, content: Stream): void {
    this.files ??= new Map();
    this.files.set(path, content);
  }

  /** What the line is known to have put in these files, or to send to the command's standard input. */
  contents(call: Invocation, files: readonly string[]): Stream[] {
    const found: Stream[] = [];
    for (const file of files) {
      const { input } = call.site;
      if (input && /^(-|\/dev\/stdin|\/(dev|proc\/self)\/fd\/0)$/.test(file)) found.push(input);
      for (const { text } of this.files ? this.resolve(call.folders, [file]) : NONE) {
        const content = this.files?.get(text);
        if (content) found.push(content);
      }
    }
    return found;
  }
}
