// The ways in which a text for `cmd` looks right and can never match. Each list is tried in order.

/** The sign of a mistake, and what to write instead. */
export type Pitfall = readonly [sign: RegExp, help: string];

const EMPTY: Pitfall = [/^!?\s*$/, "it is empty"];
const BRACES: Pitfall = [/\{[^{}]*,[^{}]*\}|\([^()]*\|[^()]*\)/, "write a choice as `a|b`"];
const CLASS: Pitfall = [/\[[!^]?(\w-\w)+\]/, "the only wildcards are `*` and `?`"];

export const PATH_PATTERN: readonly Pitfall[] = [
  EMPTY,
  [/^!?\s|\s$|[\s,]+[/~]|\s\||\|\s/, "give each pattern as a string of its own, with no space around it"],
  BRACES,
  CLASS,
  [
    /\$(?!WRITABLE\b)\{?[A-Z_]{3,}\}?(\/|$)|%\w+%|^!?~[^/]/,
    "variables are not expanded; `~` is the home folder and `.` the project",
  ],
  [/\\|^!?[a-z]:\//i, "use forward slashes, and write a drive as `/C:/`"],
  [/(^!?|\/)\.\.(\/|$)/, "paths are resolved before they are matched, so start from `/`, `~` or `**`"],
  [/^!?\^|\$$/, "this is no regular expression; the wildcards are `*`, `?` and `**`"],
  [/\|(\/|$)|[/|]\||\|!/, "a choice is of names within one segment; give other patterns as strings of their own"],
  [/[^/!]\*\*|\*\*[^/]/, "`**` is a whole segment, as in `**/*.log`"],
];

/** These do match, but less than they seem to. */
export const DOUBTFUL_PATH_PATTERN: readonly Pitfall[] = [
  [/[^/[|]\[\w+\]|\[\w+\][*?]/, "brackets match only themselves; write a choice as `a|b`"],
  [/^\*\.[^/]+$/, "this is only at the top of the project; start it with `**/` for any folder, or with `./`"],
  [/^!?(?:\.?\/|~\/)?([^/|]+)\/.*\|\1\//, "a choice is of names within one segment; give two patterns"],
];

const PROGRAM_FOLDER: Pitfall = [/^\s*[^\s/]*\//, "name the program without its folder; `cmd.path` has that"];

export const COMMAND_PATTERN: readonly Pitfall[] = [
  EMPTY,
  PROGRAM_FOLDER,
  [/[\t\n]/, "part the words with spaces"],
  [/(^|\s)([|&;<>]+)(\s|$)|\|\s|\s\|/, "each command of a line is judged alone; see `cmd.feeders` and `cmd.writing`"],
  [/^\s*\w+=/, "an assignment is no part of the command; see `cmd.env`"],
  [/(^|\s)(['"])\S.*\2(\s|$)/, "words are matched without their quotes; `?` stands for a space"],
  BRACES,
  CLASS,
  [/\s(~|\$\w+)(\/|\s|$)/, "`~` and variables are expanded before matching; use a path method, such as `cmd.deleting`"],
  [/^\s*(\w[\w-]*) [^\s]*\|\1 /, "a choice is of single words; give two patterns"],
  [/\s!?-[^\s=]*(\*|\w\?)/, "a flag's name has no wildcards"],
  [/\s!?-[^\s=]*\|[^-]|\s[^\s!-][^\s]*\|-/, "a choice is of flags or of operands, not of both; give two patterns"],
  [/\s![^\s-]/, "only a flag can be excluded with `!`"],
];

export const OPTION_NAME: readonly Pitfall[] = [
  [/\||.\s+-|,/, "give each name as a string of its own"],
  [/[=\s]/, "give the name alone, and look for the value in `cmd.option(…)`"],
  [/\*|\w\?/, "a flag's name has no wildcards"],
  [/^(\w|$)/, "a name starts with `-`"],
];

export const PROGRAM_NAME: readonly Pitfall[] = [
  PROGRAM_FOLDER,
  [/\s|\||\*/, "`cmd.program` is one bare name; `cmd.is(…)` takes subcommands, choices and wildcards"],
];

export const ABSOLUTE_PATH: readonly Pitfall[] = [
  [/^[^/]|.\/$/, "these are absolute paths; a method such as `cmd.deleting(…)` takes `~`, `.` and wildcards"],
];

/** For a word of a `deny`, a `confirm` or an `allow`, after the program. */
export const PREFIX_WORD: readonly Pitfall[] = [
  [/^[\w:-]*\*$/, "a prefix has no wildcards, and covers whatever follows it; `cmd.is(…)` in a rule has them"],
];
