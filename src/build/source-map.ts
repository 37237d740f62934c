import { addMapping, type EncodedSourceMap, GenMapping, setSourceContent, toEncodedMap } from "@jridgewell/gen-mapping";
import { Lines } from "../../compiler/diagnostics/position.ts";
import type { Sources } from "../../compiler/diagnostics/render.ts";
import type { Span } from "../../grammar/diagnostic.ts";

/** Maps each generated line to where it came from. `nameOf` gives a source's name in the map. */
export function sourceMap(
  origins: readonly (Span | undefined)[],
  sources: Sources,
  nameOf: (path: string) => string,
): EncodedSourceMap {
  const map = new GenMapping();
  const lines = new Map<string, Lines>();
  for (const [path, text] of sources) {
    lines.set(path, new Lines(text));
    setSourceContent(map, nameOf(path), text);
  }
  for (const [index, span] of origins.entries()) {
    const generated = { line: index + 1, column: 0 };
    const position = span && lines.get(span.file)?.position(span.start);
    if (!position) addMapping(map, { generated });
    else
      addMapping(map, { generated, source: nameOf(span.file), original: { ...position, column: position.column - 1 } });
  }
  return toEncodedMap(map);
}
