import type { Field, Shape } from "../../runtime/shape.ts";
import { BOOL, field, listOf, mapOf, STRING } from "../shapes.ts";
import type { HostMethod, HostObject } from "./expression.ts";

const STRINGS = listOf(STRING);

const FIELDS: readonly Field[] = [
  field(
    "program",
    STRING,
    "The program's name, without its folder. Empty for an assignment; `:` for a bare redirection.",
  ),
  field("path", STRING, "The program as it is written, such as `./deploy.sh`."),
  field("args", STRINGS, "Every word after the program."),
  field("operands", STRINGS, "The arguments that are not options or their values."),
  field("text", STRING, "The program's name and its arguments, unquoted and joined by spaces."),
  field("line", STRING, "The whole line that is being judged."),
  field("cwd", STRING, "The folder that the command runs in, after any earlier `cd`."),
  field("env", mapOf(STRING), "The variables that are assigned for this command, or exported earlier in the line."),
  field("assigns", STRINGS, "The names that are assigned for this command alone."),
  field("wrappers", STRINGS, "The programs that this command runs inside, outermost first."),
  field("feeders", STRINGS, "The programs whose output reaches it through a pipe, a substitution or a file."),
  field("input", STRING, "Its standard input, where a heredoc or a command such as `echo` spells it out."),
  field("listed", STRINGS, "The paths that a command such as `find` lists on its standard input."),
  field("reads", STRINGS, "The absolute paths whose content it reveals or copies."),
  field("writes", STRINGS, "The absolute paths that it creates, overwrites or appends to."),
  field("deletes", STRINGS, "The absolute paths that it deletes or moves away."),
  field("alters", STRINGS, "The absolute paths whose owner or permissions it changes."),
  field("sends", STRINGS, "The absolute paths that it uploads."),
  field("executes", STRINGS, "The absolute paths that it runs as code."),
  field("guarded", STRINGS, "Those of the host's `guarded` paths that it changes."),
  field("statements", STRINGS, "The SQL that it runs, in lower case, without comments or string values."),
  field("variables", STRINGS, "The names of the variables that are written in it."),
  field("verbs", STRINGS, "The words of its name and of its first operands, in lower case: `db:drop` has two."),
  field("declared", BOOL, "Whether a `program` block names it."),
  field("scripted", BOOL, "Whether it stands in a script file or a task, and not in the line."),
  field("captured", BOOL, "Whether its output goes to a pipe, a substitution or a file."),
  field("recursive", BOOL, "Whether it works on whole folders."),
  field("remote", BOOL, "Whether it runs on another machine or in a container."),
  field("opaque", BOOL, "Whether it runs code that the line does not spell out."),
  field("respawns", BOOL, "Whether it is a function that starts copies of itself."),
];

const method = (name: string, result: Shape, doc: string): [string, HostMethod] => [
  name,
  {
    doc,
    result,
    params: [{ name: "texts", kinds: ["string", "list"], repeats: true }],
    lower: (of, args, span) => ({ kind: "method", of, name, args, returns: result, span }),
  },
];

const METHODS = Object.fromEntries([
  method("is", BOOL, "Whether the command fits one of the patterns, such as `git push --force`, and is no rehearsal."),
  method("begins", BOOL, "Whether its text starts with one of these texts."),
  method("flag", BOOL, "Whether one of the flags is given, by any declared spelling."),
  method("option", STRINGS, "The values given to these options."),
  method("after", STRINGS, "The rest of each argument that starts with one of these texts, such as `of=` or `*=`."),
  method("reading", STRINGS, "The paths in `reads` that fit the path patterns."),
  method("writing", STRINGS, "The paths in `writes` that fit the path patterns."),
  method("replacing", STRINGS, "Those of `writing` that the host knows to exist, and that are not only appended to."),
  method("deleting", STRINGS, "The paths in `deletes` that fit the path patterns."),
  method("altering", STRINGS, "The paths in `alters` that fit the path patterns."),
  method("sending", STRINGS, "The paths in `sends` that fit the path patterns."),
  method("changing", STRINGS, "The paths that it writes, deletes or alters and that fit the path patterns."),
  method("running_in", STRINGS, "Those of the folders that it could be running in that fit the path patterns."),
  method("contents", STRINGS, "What the line itself has put in these files."),
  method("calls", STRINGS, "The first argument of each call to these functions in the code that it interprets."),
  method("spawns", STRINGS, "The command line that each call to these functions would start."),
]);

const KNOWN: HostObject = { kind: "object", fields: FIELDS, methods: METHODS };

/** The type of `cmd`. */
export const COMMAND_SHAPE: HostObject = {
  ...KNOWN,
  fields: [
    ...FIELDS,
    field("flagged", BOOL, "Whether an earlier rule has found a risk in it or restricted it."),
    field("known", KNOWN, "The same command, for a test that an unknown word need not hold up."),
  ],
};
