import type { Field, ObjectShape, Shape } from "../../../runtime/shape.ts";

const TEXT: Shape = { kind: "string" };
const TEXTS: Shape = { kind: "list", item: TEXT };
const BOOL: Shape = { kind: "bool" };

const field = (name: string, shape: Shape, doc: string): Field => ({ name, shape, doc });

const FIELDS: readonly Field[] = [
  field("program", TEXT, "The program's name, without its folder. Empty for a bare redirection or assignment."),
  field("path", TEXT, "The program as it is written, such as `./deploy.sh`."),
  field("args", TEXTS, "Every word after the program."),
  field("operands", TEXTS, "The arguments that are not options or their values."),
  field("text", TEXT, "The program's name and its arguments, unquoted and joined by spaces."),
  field("line", TEXT, "The whole line that is being judged."),
  field("cwd", TEXT, "The folder that the command runs in, after any earlier `cd`."),
  field("env", { kind: "object", fields: [], rest: TEXT }, "The variables that are assigned for this command."),
  field("wrappers", TEXTS, "The programs that this command runs inside, outermost first."),
  field("feeders", TEXTS, "The programs whose output reaches it through a pipe, a substitution or a file."),
  field("input", TEXT, "Its standard input, where a heredoc or a command such as `echo` spells it out."),
  field("listed", TEXTS, "The paths that a command such as `find` lists on its standard input."),
  field("reads", TEXTS, "The absolute paths whose content it reveals or copies."),
  field("writes", TEXTS, "The absolute paths that it creates, overwrites or appends to."),
  field("deletes", TEXTS, "The absolute paths that it deletes or moves away."),
  field("alters", TEXTS, "The absolute paths whose owner or permissions it changes."),
  field("sends", TEXTS, "The absolute paths that it uploads."),
  field("executes", TEXTS, "The absolute paths that it runs as code."),
  field("guarded", TEXTS, "Those of the host's `guarded` paths that it changes."),
  field("statements", TEXTS, "The SQL that it runs, in lower case, without comments or string values."),
  field("recursive", BOOL, "Whether it works on whole folders."),
  field("remote", BOOL, "Whether it runs on another machine or in a container."),
  field("opaque", BOOL, "Whether it runs code that the line does not spell out."),
  field("respawns", BOOL, "Whether it is a function that starts copies of itself."),
];

const KNOWN: ObjectShape = { kind: "object", fields: FIELDS };

/** The type of `cmd`. */
export const COMMAND_SHAPE: ObjectShape = {
  kind: "object",
  fields: [...FIELDS, field("known", KNOWN, "The same command, for a test that an unknown word need not hold up.")],
};

export const isCommandShape = (shape: Shape): boolean => shape === COMMAND_SHAPE || shape === KNOWN;

export interface CommandMethod {
  readonly result: Shape;
  readonly doc: string;
}

const method = (result: Shape, doc: string): CommandMethod => ({ result, doc });

/** The methods of `cmd` and `cmd.known`. Each takes one or more arguments: strings, or lists of strings. */
export const COMMAND_METHODS: Readonly<Record<string, CommandMethod>> = {
  is: method(BOOL, "Whether the command fits one of the patterns, such as `git push --force`, and is no rehearsal."),
  begins: method(BOOL, "Whether its text starts with one of these texts."),
  flag: method(BOOL, "Whether one of the flags is given, by any declared spelling."),
  option: method(TEXTS, "The values given to these options."),
  after: method(TEXTS, "The rest of each argument that starts with one of these texts, such as `of=`."),
  reading: method(TEXTS, "The paths in `reads` that fit the path patterns."),
  writing: method(TEXTS, "The paths in `writes` that fit the path patterns."),
  deleting: method(TEXTS, "The paths in `deletes` that fit the path patterns."),
  altering: method(TEXTS, "The paths in `alters` that fit the path patterns."),
  sending: method(TEXTS, "The paths in `sends` that fit the path patterns."),
  changing: method(TEXTS, "The paths that it writes, deletes or alters and that fit the path patterns."),
  contents: method(TEXTS, "What the line itself has put in these files."),
  calls: method(TEXTS, "The first argument of each call to these functions in the code that it interprets."),
  spawns: method(TEXTS, "The command line that each call to these functions would start."),
};
