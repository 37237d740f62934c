interface Group {
  readonly name: string;
  /** Nanoseconds, in the order of the series. */
  readonly times: readonly number[];
}

const COLOURS = ["#1a7f37", "#8c959f", "#cf222e", "#bf8700"];
const [LEFT, WIDTH, BAR, GAP, TOP] = [110, 480, 14, 12, 56];

/** An SVG bar chart in which each group is scaled to its own slowest bar. */
export function chart(title: string, series: readonly string[], groups: readonly Group[]): string {
  const step = series.length * BAR + GAP;
  const bar = (x: number, y: number, width: number, at: number, text: string): string =>
    `<rect x="${x}" y="${y}" width="${width}" height="${BAR - 2}" fill="${COLOURS[at]}"/><text x="${x + width + 6}" y="${y + 10}">${text}</text>`;
  const legend = series.map((name, at) => bar(LEFT + at * 130, 30, BAR, at, name));
  const rows = groups.flatMap(({ name, times }, row) => [
    `<text x="8" y="${TOP + row * step + 24}">${name}</text>`,
    ...times.map((ns, at) => {
      const width = Math.max(1, Math.round((WIDTH * ns) / Math.max(...times)));
      return bar(
        LEFT,
        TOP + row * step + at * BAR,
        width,
        at,
        `${ns.toLocaleString("en-US", { maximumSignificantDigits: 3 })} ns`,
      );
    }),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${LEFT + WIDTH + 90}" height="${TOP + groups.length * step}" font-family="sans-serif" font-size="12" role="img">`,
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/><text x="8" y="18" font-weight="bold">${title}</text>`,
    ...legend,
    ...rows,
    "</svg>\n",
  ].join("\n");
}
