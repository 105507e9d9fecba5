// How far a result is from the expected one, measured as web-platform-tests measure it.
import type { Tolerance } from './case.js';
import {
  type Descriptor,
  elementCount,
  isFloat,
  type Listing,
  store,
  type Tensor,
  type Value,
  valuesOf,
} from './tensor.js';

export interface Comparison {
  /** The largest distance of any element, in the tolerance's metric. */
  worst: number;
  /** Why the result is wrong, if it is. */
  fault?: string;
}

type Reader = (index: number) => Value;

const readerOf = (values: Listing['values']): Reader =>
  typeof values === 'object' ? (index) => values[index] : () => values;

/** For each float, its place among all the values of its type, so that neighbours are 1 apart. */
function ordinalsOf({ dataType, data: { buffer, byteOffset, length } }: Tensor): Reader {
  const bits = new (dataType === 'float32' ? Int32Array : Int16Array)(buffer, byteOffset, length);
  const magnitudeMask = 2 ** (8 * bits.BYTES_PER_ELEMENT - 1) - 1;
  return (index) => Math.sign(bits[index]) * (bits[index] & magnitudeMask);
}

const gap = (a: Value, b: Value) => Math.abs(Number((a as number) - (b as number)));
const show = (value: Value) => (Object.is(value, -0) ? '-0' : String(value));
const showType = ({ dataType, shape }: Descriptor) => `${dataType} [${shape.join(', ')}]`;

export function compare(actual: Tensor, listing: Listing, tolerance: Tolerance, checkZeroSign = false): Comparison {
  if (showType(actual) !== showType(listing)) {
    return { worst: Infinity, fault: `is ${showType(actual)}, expected ${showType(listing)}` };
  }
  // Floats are rounded to their type. Integers are not wrapped to theirs: 256 is no match for a uint8 0.
  const rounded = isFloat(listing.dataType) ? store(listing) : undefined;
  const [actualAt, expectedAt] = [valuesOf(actual), rounded ? valuesOf(rounded) : listing.values].map(readerOf);
  const [actualPlace, expectedPlace] =
    rounded && tolerance.metric === 'ULP' ? [actual, rounded].map(ordinalsOf) : [actualAt, expectedAt];

  const distanceAt = (index: number) => {
    const [a, b] = [actualAt(index), expectedAt(index)];
    if (Number.isNaN(a) || Number.isNaN(b)) return Object.is(a, b) ? 0 : Infinity;
    if (a === b) return checkZeroSign && !Object.is(a, b) ? Infinity : 0;
    return gap(actualPlace(index), expectedPlace(index));
  };

  const count = elementCount(listing.shape);
  let [worst, worstIndex, wrong] = [0, 0, 0];
  for (let index = 0; index < count; index++) {
    // Reading a float16 as a number is slow, and equal bits need no reading.
    if (rounded && actual.data[index] === rounded.data[index] && !checkZeroSign) continue;
    const distance = distanceAt(index);
    if (distance > tolerance.value) wrong++;
    if (distance > worst) [worst, worstIndex] = [distance, index];
  }
  if (wrong === 0) return { worst };

  const unit = tolerance.metric === 'ULP' ? ' ULP' : '';
  const fault =
    `at index ${worstIndex} is ${show(actualAt(worstIndex))}, expected ${show(expectedAt(worstIndex))}: ` +
    `${worst}${unit} apart, ${tolerance.value} allowed (${wrong} of ${count} elements wrong)`;
  return { worst, fault };
}
