// Element-wise operators as plain double-precision JavaScript: the yardstick for both accuracy and speed.

/** erf(x) from a series with no cancellation, for |x| below about 6. */
function erfBySeries(x: number): number {
  let sum = 0;
  for (let term = x, n = 3; sum + term !== sum; n += 2) {
    sum += term;
    term *= (2 * x * x) / n;
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

/** 1 − erf(x), accurate in the tail too, where it comes from Laplace's continued fraction. */
function erfc(x: number): number {
  if (Math.abs(x) < 2) return 1 - erfBySeries(x);
  if (x < 0) return 2 - erfc(-x);
  let fraction = x;
  for (let n = 60; n > 0; n--) fraction = x + n / 2 / fraction;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
}

export const erf = (x: number) => (Math.abs(x) < 2 ? erfBySeries(x) : 1 - erfc(x));
export const gelu = (x: number) => 0.5 * x * erfc(-x * Math.SQRT1_2);
export const elu = (x: number, alpha: number) => (x < 0 ? alpha * Math.expm1(x) : x);
export const leakyRelu = (x: number, alpha: number) => (x < 0 ? alpha * x : x);
export const hardSwish = (x: number) => (x * Math.max(0, Math.min(6, x + 3))) / 6;
export const hardSigmoid = (x: number, alpha: number, beta: number) => Math.max(0, Math.min(1, alpha * x + beta));
export const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));
export const softplus = (x: number) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
export const softsign = (x: number) => x / (1 + Math.abs(x));
