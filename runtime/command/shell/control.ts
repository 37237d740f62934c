import type { AndOr, Case, CompoundCommand, For, If, Select, Word } from "unbash";
import { isGlob } from "../glob.ts";
import { isUnknown, UNKNOWN } from "../unknown.ts";
import type { Shell } from "./shell.ts";
import { runWordless } from "./simple.ts";
import { assign, merge, type State } from "./state.ts";
import { expandText, expandWord } from "./words.ts";

/** Runs `&&` and `||`, keeping apart the states in which the list so far has succeeded and failed. */
export function runAndOr({ commands, operators }: AndOr, shell: Shell): void {
  let succeeded = shell.state;
  let failed = shell.state;
  commands.forEach((command, index) => {
    const operator = operators[index - 1];
    if (operator) shell.branch();
    shell.state = operator === "||" ? failed : succeeded;
    shell.failed = undefined;
    shell.run(command);
    const failure = shell.failed ?? shell.state;
    succeeded = operator === "||" ? merge(succeeded, shell.state) : shell.state;
    failed = operator === "&&" ? merge(failed, failure) : failure;
  });
  shell.state = succeeded;
  shell.failed = failed;
}

function runIf(node: If, shell: Shell): void {
  const ends: State[] = [];
  for (const branch of [node, ...node.elif]) {
    shell.list(branch.clause);
    const tested = shell.state;
    shell.list(branch.then);
    ends.push(shell.state);
    shell.state = tested;
  }
  if (node.else) shell.list(node.else);
  shell.state = ends.reduce(merge, shell.state);
}

/** In a script that is started as `./run.sh test`, `case "$1"` leads one way only. */
function chosenItems({ word, items }: Case, shell: Shell): Case["items"] {
  const value = expandText(word, shell);
  if (isUnknown(value) || isGlob(value)) return items;
  const isOther = ({ text }: Word): boolean => /^(["']?)[\w:.-]+\1$/.test(text) && text.replace(/["']/g, "") !== value;
  const fallsThrough = items.some(({ terminator }) => terminator === ";&");
  return fallsThrough ? items : items.filter(({ pattern }) => !pattern.every(isOther));
}

function runCase(node: Case, shell: Shell): void {
  shell.search(node.word);
  for (const item of shell.analysis.lead ? chosenItems(node, shell) : node.items) {
    const before = shell.state;
    for (const pattern of item.pattern) shell.search(pattern);
    shell.list(item.body);
    shell.state = merge(before, shell.state);
  }
}

/** Goes through a loop's body until another pass could start from nothing new. */
function repeat(shell: Shell, body: () => void): void {
  for (let before: State | undefined; before !== shell.state; ) {
    before = shell.state;
    shell.budget.spendCommand();
    shell.catchJumps(body);
    shell.state = before.gone ? before : merge(before, shell.state);
  }
}

function runFor(node: For | Select, shell: Shell): void {
  const items: string[] = [];
  if (node.wordlist) for (const word of node.wordlist) expandWord(word, shell, items);
  // `for PATH in …` changes what later commands mean, so it is judged as an assignment is.
  if (/^[A-Z_]+$/.test(node.name.value)) runWordless(node.name, shell);
  const before = shell.state;
  for (const item of items.length > 0 ? items : [UNKNOWN]) {
    shell.state = assign(shell.state, node.name.value, item);
    repeat(shell, () => shell.list(node.body));
  }
  shell.state = merge(before, shell.state);
}

/** Every branch is analysed, since which one runs is not known. */
export function runCompound(node: CompoundCommand, shell: Shell): void {
  if (node.type !== "BraceGroup" && node.type !== "Subshell") shell.branch();
  switch (node.type) {
    case "BraceGroup":
      shell.list(node.body);
      break;
    case "Subshell":
      shell.fork({}).list(node.body);
      break;
    case "If":
      runIf(node, shell);
      break;
    case "Case":
      runCase(node, shell);
      break;
    case "For":
    case "Select":
      runFor(node, shell);
      break;
    case "While":
      repeat(shell, () => {
        shell.list(node.clause);
        shell.list(node.body);
      });
      break;
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) if (part) shell.search(part);
      repeat(shell, () => shell.list(node.body));
      break;
    case "TestCommand":
    case "ArithmeticCommand":
      shell.search(node);
      break;
  }
}
