import unbash from "./unbash.lazy.ts";

/** The words of a line that is one simple command, without expansions, assignments or redirections. */
export function literalWords(line: string): string[] | undefined {
  const { commands, errors } = unbash().parse(line);
  const node = commands[0]?.command;
  if (errors?.length || commands.length !== 1 || node?.type !== "Command" || !node.name) return undefined;
  if (node.prefix.length + node.redirects.length > 0 || /[$`]/.test(line.replace(/'[^']*'/g, ""))) return undefined;
  return [node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text));
}
