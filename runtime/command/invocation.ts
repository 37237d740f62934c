import { Arguments } from "./arguments.ts";
import type { Code } from "./code.ts";
import type { Command } from "./command.ts";
import type { Path } from "./paths.ts";
import type { Programs } from "./programs.ts";
import { NONE, type Stream } from "./stream.ts";
import type { PathEffect } from "./tables.ts";

/** A range of the line. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

export interface Redirections {
  readonly reads: readonly Path[];
  readonly writes: readonly Path[];
  /** Those of `writes` that are only added to. */
  readonly appends: readonly string[];
}

/** Where a command stands in the line, and what surrounds it there. */
export interface Site {
  readonly extent: Extent;
  /** Every folder that it could be running in. */
  readonly folders: readonly string[];
  readonly home: string;
  readonly env: Readonly<Record<string, string>> | undefined;
  /** The names that were exported before it, and the values that the shell is known to hold. */
  readonly exports: { readonly names: readonly string[]; readonly values: ReadonlyMap<string, string> } | undefined;
  readonly input: Stream | undefined;
  /** Collects what it prints, when something reads that. */
  readonly output: Stream[] | undefined;
  readonly feeders: readonly string[];
  readonly redirections: Redirections | undefined;
  readonly wrapper: Invocation | undefined;
  readonly remote: boolean;
  readonly depth: number;
}

/** How the line leads to commands that it does not itself spell out. Only what is known about those counts. */
export interface Lead {
  readonly from: Invocation;
  /** The script file or the task. Absent for a command that is only guessed at among a program's arguments. */
  readonly script: string | undefined;
  /** How many scripts lie between it and the line. */
  readonly depth: number;
}

/** One simple command, and what has been found out about it. */
export class Invocation implements Record<PathEffect, readonly Path[]> {
  readonly site: Site;
  readonly lead: Lead | undefined;
  /** The program as written, then its arguments. Empty for a bare redirection or assignment. */
  readonly words: readonly string[];
  readonly program: string;
  readonly args: readonly string[];
  readonly parsed: Arguments;
  folders: readonly string[];
  feeders: readonly string[];
  reads: readonly Path[];
  writes: readonly Path[];
  deletes: readonly Path[] = NONE;
  alters: readonly Path[] = NONE;
  sends: readonly Path[] = NONE;
  executes: readonly Path[] = NONE;
  code: readonly Code[] = NONE;
  statements: readonly string[] = NONE;
  opaque = false;
  respawns = false;
  rehearses: boolean | undefined;
  known: Command | undefined;
  /** If an `allow` covers it, how many of its words the prefix leaves open. */
  uncoveredWords: number | undefined;
  /** It, or a wrapper around it such as `sudo`, carries a risk. */
  isRisky = false;

  constructor(words: readonly string[], site: Site, programs: Programs, lead?: Lead) {
    this.site = site;
    this.lead = lead;
    this.words = words;
    this.program = programs.nameOf(words[0] ?? "");
    this.args = words.slice(1);
    this.parsed = new Arguments(programs.get(this.program), this.args);
    this.folders = site.folders;
    this.feeders = site.feeders;
    this.reads = site.redirections?.reads ?? NONE;
    this.writes = site.redirections?.writes ?? NONE;
  }
}

/** The site of what a command runs. */
export const siteInside = (call: Invocation, remote = call.site.remote): Site => ({
  ...call.site,
  folders: call.folders,
  feeders: call.feeders,
  remote,
  redirections: undefined,
  wrapper: call,
  depth: call.site.depth + 1,
});

/** Analyses Bash text that a command runs. `parameters` are its `$0`, `$1` and so on. */
export interface Runner {
  runScript(script: string, site: Site, parameters: readonly string[]): void;
  /** The same, in a shell that shares no function with this one. */
  runApart(command: string | readonly string[], site: Site, parameters: readonly string[]): void;
}
