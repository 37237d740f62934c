import type { Analysis } from "./analysis.ts";
import type { Invocation } from "./invocation.ts";
import { baseName, expandHome, resolvePath } from "./paths.ts";
import { statementsOf } from "./sql.ts";
import { type Stream, union } from "./stream.ts";
import { isUnknown, UNKNOWN } from "./unknown.ts";

const MAX_UNPACKED_DEPTH = 16;

export function reportUnknownCode(call: Invocation, analysis: Analysis): void {
  call.opaque = true;
  const message = `${call.program} runs code that is not known until the line runs`;
  analysis.obstruct("unknown-code", message, call.site.extent);
}

function enterFolders(call: Invocation, analysis: Analysis): void {
  for (const folder of analysis.all(call, "enters")) {
    const entered = analysis.resolve(call.folders, [expandHome(folder, call.site.home) || "."]);
    call.folders = entered.map(({ text }) => text);
  }
}

/** What the line has written to a file, or else to a folder above it, as by unpacking an archive there. */
function originOf(path: string, files: ReadonlyMap<string, Stream>): Stream | undefined {
  let origin = files.get(path);
  for (let end = path.indexOf("/", 1), depth = 0; !origin && end > 0 && depth < MAX_UNPACKED_DEPTH; depth++) {
    origin = files.get(path.slice(0, end));
    end = path.indexOf("/", end + 1);
  }
  return origin;
}

/** Data keeps its origin through files, so that `curl -o x && sh x` is seen as `curl | sh` is. */
function followFiles(call: Invocation, analysis: Analysis): void {
  if (analysis.files) {
    for (const path of [...call.reads, ...call.sends, ...call.executes]) {
      const content = originOf(path.text, analysis.files);
      if (!content) continue;
      call.feeders = union(call.feeders, content.feeders);
      call.opaque ||= call.executes.includes(path) && (isUnknown(content.text) || content.text === "");
    }
  }
  for (const path of call.writes) {
    if (call.site.redirections?.writes.includes(path)) continue;
    // What an editor or a compiler leaves in a file is no more suspect than what was there before.
    const before = analysis.files?.get(path.text);
    const text = call.site.input?.text ?? (before?.text ? UNKNOWN : "");
    analysis.remember(path.text, { text, feeders: union(call.feeders, [call.program]) });
  }
}

/** What the other clauses depend on: the folder, and the code or SQL that the command is given. */
function prepare(call: Invocation, analysis: Analysis): void {
  enterFolders(call, analysis);
  for (const folder of analysis.all(call, "fetches")) {
    for (const { text } of analysis.resolve(call.folders, [folder]))
      analysis.remember(text, { text: "", feeders: [call.program] });
  }
  for (const [target = "", name = ""] of analysis.each(call, "links")) {
    for (const link of analysis.resolve(call.folders, [name]))
      analysis.links = [...analysis.links, [link.text, resolvePath(`${link.text}/..`, target).text]];
  }
  if (analysis.all(call, "code").some(isUnknown)) reportUnknownCode(call, analysis);
  for (const sql of analysis.all(call, "sql"))
    if (sql !== "") call.statements = call.statements.concat(statementsOf(sql));
}

function findPaths(call: Invocation, analysis: Analysis): void {
  for (const effect of call.parsed.program.pathEffects) {
    const texts = analysis.all(call, effect);
    if (texts.length === 0) continue;
    const paths = analysis.resolve(call.folders, texts.includes("-") ? texts.filter((text) => text !== "-") : texts);
    call[effect] = call[effect].length > 0 ? call[effect].concat(paths) : paths;
    if (effect === "executes" && paths.some(({ text }) => isUnknown(baseName(text)))) reportUnknownCode(call, analysis);
  }
}

/** Works out what a command does by itself, from its program's declarations. */
export function findEffects(call: Invocation, analysis: Analysis): void {
  const path = call.words[0];
  if (path !== call.program && path?.includes("/")) call.executes = analysis.resolve(call.folders, [path]);
  if (call.parsed.program.prepares) prepare(call, analysis);
  findPaths(call, analysis);
  followFiles(call, analysis);
}
