type Fill = (value: unknown) => unknown;

/** The list with each item's defaults filled: the same list, if that changes nothing. */
export function fillItems(list: readonly unknown[], fill: Fill): readonly unknown[] {
  let copy: unknown[] | undefined;
  for (let index = 0; index < list.length; index++) {
    const filled = fill(list[index]);
    if (filled === list[index]) continue;
    copy ??= [...list];
    copy[index] = filled;
  }
  return copy ?? list;
}

/** The same for the values of a map, leaving its declared fields alone. */
export function fillEntries(map: Record<string, unknown>, fill: Fill, declared: readonly string[]): object {
  let copy: Record<string, unknown> | undefined;
  for (const key of Object.keys(map)) {
    const filled = declared.includes(key) ? map[key] : fill(map[key]);
    if (filled === map[key]) continue;
    // The copy already owns every key, so even `__proto__` is assigned as data.
    copy ??= { ...map };
    copy[key] = filled;
  }
  return copy ?? map;
}
