// Short decimals as scaled integers. A decimal of at most 15 digits survives the trip through a double, so
// integer arithmetic on those digits is exact. Each function gives NaN where it cannot vouch for the result.

const DIGITS_LIMIT = 1e15;
const POWERS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

const short = (digits: number): number => (Math.abs(digits) < DIGITS_LIMIT ? digits : Number.NaN);

/** The number times `scale`, a power of ten that is known to make it whole. */
const digitsOf = (x: number, scale: number): number => short(Math.floor(x * scale + 0.5));

/** The least power of ten that makes the number whole. */
function scaleOf(x: number): number {
  for (let scale = 1; scale <= DIGITS_LIMIT; scale *= 10) {
    if (digitsOf(x, scale) / scale === x) return scale;
  }
  return Number.NaN;
}

const commonScale = (a: number, b: number): number => Math.max(scaleOf(a), scaleOf(b));

/** Adding zero turns -0 into 0. */
const fromDigits = (digits: number, scale: number): number => (scale <= 1e22 ? short(digits) / scale + 0 : Number.NaN);

export function addShort(a: number, b: number): number {
  if (Number.isSafeInteger(a) && Number.isSafeInteger(b) && Number.isSafeInteger(a + b)) return a + b + 0;
  const scale = commonScale(a, b);
  return fromDigits(digitsOf(a, scale) + digitsOf(b, scale), scale);
}

export function multiplyShort(a: number, b: number): number {
  if (Number.isSafeInteger(a) && Number.isSafeInteger(b) && Number.isSafeInteger(a * b)) return a * b + 0;
  const scaleA = scaleOf(a);
  const scaleB = scaleOf(b);
  return fromDigits(digitsOf(a, scaleA) * digitsOf(b, scaleB), scaleA * scaleB);
}

export function divideShort(a: number, b: number): number {
  const scale = commonScale(a, b);
  const quotient = digitsOf(a, scale) / digitsOf(b, scale);
  return multiplyShort(quotient, b) === a ? quotient + 0 : Number.NaN;
}

export function remainderShort(a: number, b: number): number {
  const scale = commonScale(a, b);
  return fromDigits(digitsOf(a, scale) % digitsOf(b, scale), scale);
}

export function roundShort(x: number, places: number): number {
  const scale = scaleOf(x);
  const target = POWERS[places] ?? Number.NaN;
  if (scale <= target) return x;
  const unit = scale / target;
  const raised = Math.abs(digitsOf(x, scale)) + unit / 2;
  return fromDigits((Math.sign(x) * (raised - (raised % unit))) / unit, target);
}
