/** Rules of five kinds, each on a field of its own. The limit of one numeric rule in the middle is `limit`. */
export function largePolicy(rules: number, limit: number, isTyped: boolean): string {
  const positions = Array.from({ length: rules }, (_, position) => position);
  const edited = 5 * Math.floor(rules / 10);
  const kinds = (at: number): (readonly [type: string, condition: string])[] => [
    ["number", `p.f${at} <= s.max + ${at === edited ? limit : at}`],
    ["string", `p.f${at} in ["a${at}", "b${at}"]`],
    ["int", `1 <= p.f${at} <= ${at}`],
    ["string", `p.f${at} matches /^[A-Z]{2}-${at}$/`],
    ["number[]", `p.f${at}.all(x => x > ${at})`],
  ];
  const part = (at: number, which: 0 | 1): string | undefined => kinds(at)[at % 5]?.[which];
  return [
    isTyped ? `contract P {\n${positions.map((at) => `  f${at}: ${part(at, 0)}`).join("\n")}\n}` : "",
    `ruleset large(${isTyped ? "p: P, s: { max: number }" : "p, s"}) {`,
    ...positions.map((at) => `  rule r${at} { require ${part(at, 1)} }`),
    "}",
  ].join("\n");
}
