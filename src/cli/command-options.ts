import { type Command, InvalidArgumentError, Option } from "commander";
import { MODES } from "../../runtime/command/levels.ts";
import type { Mode } from "../../runtime/command/types.ts";

export interface CommandOptions {
  readonly policy?: string;
  readonly mode?: Mode;
  readonly externs?: string;
  readonly command?: string;
}

/** The options that choose a policy. */
export const withGuardOptions = (command: Command): Command =>
  command
    .option("--policy <file>", "a .shield file with a command policy (default: the configured or the standard one)")
    .addOption(new Option("--mode <mode>", "how much risk to accept").choices(Object.keys(MODES)))
    .option("--externs <file>", "a JavaScript module with the policy's extern functions");

/** The arguments of a command that judges a line or an argv. */
export const withCommandOptions = (command: Command): Command =>
  withGuardOptions(command)
    .argument("[argv...]", "a program and its arguments, after --")
    .option("-c, --command <line>", "a line of Bash")
    .passThroughOptions();

export function commandOf(argv: readonly string[], { command }: CommandOptions): string | string[] {
  if ((command === undefined) === (argv.length === 0)) throw new Error("give one command: -c LINE, or -- ARGV…");
  return command ?? [...argv];
}

/** Reads an option that is a whole number. */
export const between =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
