const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \\t",
  digit: "0-9",
  lower: "a-z",
  punct: "!-/:-@\\[-`{-~",
  space: "\\s",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
};

/** Reads a `high_risk_patterns` entry. LogicShell's are in Rust's dialect, so its common spellings are translated. */
export function toRegExp(pattern: string): RegExp {
  const [lead = "", flags = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(lead.length)
    .replace(/\\(.)|\[:(\w+):\]|\(\?P</gs, (whole, escaped?: string, name?: string) => {
      if (name) return Object.hasOwn(POSIX_CLASSES, name) ? (POSIX_CLASSES[name] as string) : whole;
      if (!escaped) return "(?<";
      if (escaped === "A") return "^";
      if (escaped === "z") return "$";
      return /[ !"#%&',:;=@`~-]/.test(escaped) ? `\\x${escaped.charCodeAt(0).toString(16)}` : whole;
    });
  return new RegExp(source, `${flags}u`);
}
