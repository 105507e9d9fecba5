// How close a result must be to its reference. Each is a function of the expected outputs, with a `summary` for
// the docs. Integers are always exact.
import { isFloat } from '../../../build/replay.js';

export function ulps(float32) {
  const byType = { float32, float16: Math.min(float32, 1) };
  const tolerance = ([{ dataType }]) => ({ metric: 'ULP', value: byType[dataType] ?? 0 });
  return Object.assign(tolerance, { summary: float32 > 0 ? `${float32} ULP` : 'exact' });
}

export const exact = ulps(0);

/**
 * For sums, whose terms may cancel: a share of the largest output, or of 1, the size of the terms, if that is more.
 * For float16 the share is one unit in the last place.
 */
export function summed(outputs) {
  const [{ dataType }] = outputs;
  if (!isFloat(dataType)) return exact(outputs);
  const magnitudes = outputs.flatMap((output) => output.values.filter(Number.isFinite).map(Math.abs));
  const largest = magnitudes.reduce((a, b) => Math.max(a, b), 1);
  return { metric: 'ATOL', value: largest * (dataType === 'float32' ? 2e-5 : 2 ** -10) };
}
summed.summary = 'as a sum';
