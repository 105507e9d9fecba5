// How close a result must be to its reference. Each is a function of the expected outputs. Integers are always exact.
import { isFloat } from '../../../build/replay.js';

export const ulps =
  (float32, float16 = Math.min(float32, 1)) =>
  ([{ dataType }]) => ({ metric: 'ULP', value: { float32, float16 }[dataType] ?? 0 });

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
