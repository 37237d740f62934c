// Keeps the sketch in the address, so that a link, a reload and the Back button all bring it back.
import { isSketch, MAX_SKETCH_BYTES, type Sketch } from "../sketch.ts";

const PREFIX = "#v1=";
const STORAGE_KEY = "shieldlang-playground";
/** Browsers refuse an address that is not much longer. */
const MAX_FRAGMENT = 1_000_000;

const through = (bytes: BlobPart, stream: GenericTransformStream): ReadableStream<Uint8Array> =>
  new Blob([bytes]).stream().pipeThrough(stream);

/** Nothing if it is too long for a link. */
export async function linkTo(sketch: Sketch): Promise<string | undefined> {
  const packed = await new Response(
    through(JSON.stringify(sketch), new CompressionStream("deflate-raw")),
  ).arrayBuffer();
  if (packed.byteLength * (4 / 3) > MAX_FRAGMENT) return undefined;
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

async function unpack(fragment: string): Promise<unknown> {
  const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
  const packed = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  let size = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > 2 * MAX_SKETCH_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  return new Response(through(packed, new DecompressionStream("deflate-raw")).pipeThrough(limited)).json();
}

/** The sketch at the current address, if it has one. Throws if that cannot be read. */
export async function sketchHere(): Promise<Sketch | undefined> {
  if (isSketch(history.state)) return history.state;
  if (location.hash === "") return undefined;
  const sketch = location.hash.startsWith(PREFIX) && (await unpack(location.hash).catch(() => undefined));
  if (isSketch(sketch)) return sketch;
  throw new Error("This link is damaged or cut short, so here is an example instead.");
}

let latest: Sketch | undefined;
let timer: number | undefined;

/** The history's own state holds even a sketch that is too long for the address. */
function writeAddress(sketch: Sketch): void {
  history.replaceState(sketch, "");
  void linkTo(sketch).then((link) => latest === sketch && history.replaceState(sketch, "", link ?? location.pathname));
}

/** Browsers limit how often the address may change, so this waits for a pause. */
export function keep(sketch: Sketch | undefined): void {
  latest = sketch;
  clearTimeout(timer);
  if (sketch) timer = window.setTimeout(() => writeAddress(sketch), 250);
}

/** Leaves the present sketch for the Back button. */
export function leave(): void {
  if (latest) history.replaceState(latest, "");
  history.pushState(null, "", location.pathname);
}

/** What was typed too soon before a reload to have reached the address. */
export function sketchBeforeReload(): Sketch | undefined {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  try {
    const sketch: unknown = navigation?.type === "reload" && JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
    return isSketch(sketch) ? sketch : undefined;
  } catch {
    return undefined;
  }
}

addEventListener("pagehide", () => {
  try {
    sessionStorage.removeItem(STORAGE_KEY);
    if (latest) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(latest));
  } catch {
    // Storage is full or switched off. The history still has all but the last keystrokes.
  }
});
