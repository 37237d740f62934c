// All that the page asks of the compiler. It runs in a worker, and needs neither Node nor a browser.
import { TextDocument } from "vscode-languageserver-textdocument";
import type { CompletionItem, Diagnostic, Hover, Position, TextEdit } from "vscode-languageserver-types";
import { asModule, emitModule } from "../../../../compiler/emit/index.ts";
import type { Program } from "../../../../compiler/ir/program.ts";
import { messageOf } from "../../../../runtime/fault.ts";
import { link, type PolicyExport } from "../../../library/compile.ts";
import { normalizePath } from "../../../system/memory-resolver.ts";
import { memoryWorkspace, Service } from "../../lsp/service.ts";
import type { Workspace } from "../../lsp/workspace.ts";
import { type Input, inputFor, KINDS, type Sketch, type Target } from "../sketch.ts";
import { judge, printJson, sampleInput } from "./judge.ts";
import type { View } from "./outcome.ts";
import { type TestsView, testsOf } from "./tests.ts";

export type Source = Pick<Sketch, "path" | "policy" | "files">;

export interface Run {
  readonly diagnostics: readonly Diagnostic[];
  /** Absent if the policy has errors. */
  readonly targets?: readonly Target[];
  readonly target?: Target;
  /** The input that was used, if the sketch had none. */
  readonly sample?: Input;
  readonly view?: View;
  /** Why there is no view of a policy that has no errors. */
  readonly problem?: string;
}

/** A policy's files, whose trees are kept while its own text changes. */
class Project {
  readonly #workspace: Workspace;
  #document: TextDocument;

  constructor({ path, policy, files }: Source) {
    this.#document = TextDocument.create(normalizePath(path), "shield", 0, policy);
    this.#workspace = memoryWorkspace({ ...files, [path]: policy }, () => [this.#document]);
  }

  edit(policy: string): void {
    if (policy === this.#document.getText()) return;
    this.#document = TextDocument.create(this.#document.uri, "shield", 0, policy);
    this.#workspace.forget();
  }

  get service(): Service {
    return new Service(this.#workspace, this.#document);
  }

  /** Absent if it has errors. */
  get program(): Program | undefined {
    return this.#workspace.view(this.#document).program;
  }
}

/** Each answer is for the text that is given with the question. Work on the last text is kept. */
export class Engine {
  #last: { readonly key: string; readonly project: Project } | undefined;
  readonly #linked = new WeakMap<Program, readonly PolicyExport[]>();

  #open(source: Source): Project {
    const key = JSON.stringify([source.path, source.files]);
    if (this.#last?.key !== key) this.#last = { key, project: new Project(source) };
    this.#last.project.edit(source.policy);
    return this.#last.project;
  }

  /** What is most often tried comes first. */
  #exportsOf(program: Program): readonly PolicyExport[] {
    let exported = this.#linked.get(program);
    if (!exported) {
      const { rulesets: _, ...byName } = link<Record<string, PolicyExport>>(program);
      exported = KINDS.flatMap((kind) => Object.values(byName).filter((it) => it.kind === kind));
      this.#linked.set(program, exported);
    }
    return exported;
  }

  run(sketch: Sketch): Run {
    const { service, program } = this.#open(sketch);
    const diagnostics = service.diagnostics();
    if (!program) return { diagnostics };
    const exported = this.#exportsOf(program);
    const targets = exported.map(({ kind, name }) => ({ kind, name }));
    const chosen = exported.find(({ name }) => name === sketch.target) ?? exported[0];
    if (!chosen) return { diagnostics, targets };
    const target = { kind: chosen.kind, name: chosen.name };
    const given = inputFor(sketch, target, targets);
    const input = given ?? sampleInput(program, target);
    const run = { diagnostics, targets, target, sample: given ? undefined : input };
    try {
      return { ...run, view: judge(program, chosen, input) };
    } catch (error) {
      return { ...run, problem: messageOf(error) };
    }
  }

  tests(source: Source): TestsView | undefined {
    const { program } = this.#open(source);
    return program && testsOf(program, source.policy);
  }

  javascript(source: Source): string | undefined {
    const { program } = this.#open(source);
    return program && asModule(emitModule(program)).code;
  }

  /** The JSON Schema of each contract. */
  schema(source: Source): { name: string; text: string }[] | undefined {
    const { program } = this.#open(source);
    if (!program) return undefined;
    const contracts = this.#exportsOf(program).filter((it) => it.kind === "contract");
    return contracts.map(({ name, jsonSchema }) => ({ name, text: printJson(jsonSchema) }));
  }

  complete(source: Source, position: Position): CompletionItem[] {
    return this.#open(source).service.complete(position);
  }

  hover(source: Source, position: Position): Hover | null {
    return this.#open(source).service.hover(position);
  }

  format(source: Source): TextEdit[] {
    return this.#open(source).service.format();
  }
}
