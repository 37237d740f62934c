import { Fault } from "../fault.ts";
import { countCodePoints } from "./counting.ts";
import { globMatches } from "./glob.ts";
import { memoize } from "./memoize.ts";

/** These bound the work at each character of the text. */
const MAX_LENGTH = 1000;
const MAX_CHOICES = 64;

const CHOICE = /\{([^{}]*,[^{}]*)\}|(?<=^|\/)\*\*\//;

/** The plain globs that a pattern stands for. */
function expand(pattern: string): string[] | Fault {
  if (pattern.length > MAX_LENGTH) return new Fault(`a glob has at most ${MAX_LENGTH} characters`);
  // Taken for plain characters, these would silently keep a forbidding rule from applying.
  if (/^!|\[.+\]|\\[*?{[]|[@!+]\(/.test(pattern))
    return new Fault("a glob has only *, ? and {a,b}; for more, use matches");
  const globs: string[] = [];
  const pending = [pattern];
  for (let glob = pending.pop(); glob !== undefined; glob = pending.pop()) {
    const choice = CHOICE.exec(glob);
    if (!choice) {
      globs.push(glob);
      continue;
    }
    const [before, after] = [glob.slice(0, choice.index), glob.slice(choice.index + choice[0].length)];
    for (const option of choice[1]?.split(",") ?? ["", "*/"]) pending.push(before + option + after);
    if (globs.length + pending.length > MAX_CHOICES) return new Fault(`a glob has at most ${MAX_CHOICES} choices`);
  }
  return globs;
}

const globsOf = /* @__PURE__ */ memoize(expand);

export function glob(text: string, pattern: string): boolean | Fault {
  const globs = globsOf(pattern);
  if (globs instanceof Fault) return globs;
  if (!pattern.includes("?") || countCodePoints(text) === text.length)
    return globs.some((each) => globMatches(each, text));
  const points = [...text];
  return globs.some((each) => globMatches([...each], points));
}
