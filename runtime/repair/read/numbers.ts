export const UNSAFE_NUMBER = "a number is too large to be held exactly";

const significantDigits = (numeral: string): string =>
  /[1-9](\d*[1-9])?/.exec(numeral.replace(/e.*|\./gi, ""))?.[0] ?? "";

/** True when reading a numeral as a double keeps every digit that was written. */
export function keepsDigits(numeral: string): boolean {
  const value = Number(numeral);
  if (numeral.length < 16 && String(value) === numeral) return true;
  if (!Number.isFinite(value) || significantDigits(numeral) !== significantDigits(String(value))) return false;
  return /[.e]/i.test(numeral) || BigInt(numeral) === BigInt(value);
}

/** True for a whole number that would turn into another one. Fractions are rounded, as JSON has always done. */
export const isUnsafe = (numeral: string): boolean =>
  Math.abs(Number(numeral)) > Number.MAX_SAFE_INTEGER && !keepsDigits(numeral);
