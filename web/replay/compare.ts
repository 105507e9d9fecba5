// How far a result is from the expected one, measured as web-platform-tests measure it.
import type { Tolerance } from './case.js';
import {
  type Descriptor,
  isFloat,
  isPacked,
  type Listing,
  store,
  type Tensor,
  unpack,
  type Value,
  valuesOf,
} from './tensor.js';

export interface Comparison {
  /** The largest distance of any element, in the tolerance's metric. */
  worst: number;
  /** Why the result is wrong, if it is. */
  fault?: string;
}

/** For each element, its place among all the values of its type, so that neighbouring floats are 1 apart. */
function ordinalsOf(tensor: Tensor): (index: number) => Value {
  if (!isFloat(tensor.dataType)) {
    const integers = unpack(tensor);
    return (index) => integers[index] as Value;
  }
  const { buffer, byteOffset, length } = tensor.data;
  const bits = new (tensor.dataType === 'float32' ? Int32Array : Int16Array)(buffer, byteOffset, length);
  const magnitudeMask = 2 ** (8 * bits.BYTES_PER_ELEMENT - 1) - 1;
  return (index) => Math.sign(bits[index] as number) * ((bits[index] as number) & magnitudeMask);
}

const gap = (a: Value, b: Value) => Math.abs(Number((a as number) - (b as number)));
const show = (value: Value | undefined) => (Object.is(value, -0) ? '-0' : String(value));
const showType = ({ dataType, shape }: Descriptor) => `${dataType} [${shape.join(', ')}]`;

export function compare(actual: Tensor, listing: Listing, tolerance: Tolerance, checkZeroSign = false): Comparison {
  if (showType(actual) !== showType(listing)) {
    return { worst: Infinity, fault: `is ${showType(actual)}, expected ${showType(listing)}` };
  }
  // Not packed, which would wrap: web-platform-tests expect 16, give or take 1, of a uint4 that saturates.
  const expected = store(isPacked(listing.dataType) ? { ...listing, dataType: 'int8' } : listing);
  const [actualItems, expectedItems] = [unpack(actual), unpack(expected)];
  const [actualValues, expectedValues] = [valuesOf(actual), valuesOf(expected)];
  const [actualOrdinal, expectedOrdinal] = [ordinalsOf(actual), ordinalsOf(expected)];

  const distanceAt = (index: number) => {
    const [a, b] = [actualValues[index] as Value, expectedValues[index] as Value];
    if (Number.isNaN(a) || Number.isNaN(b)) return Object.is(a, b) ? 0 : Infinity;
    if (a === b) return checkZeroSign && !Object.is(a, b) ? Infinity : 0;
    return tolerance.metric === 'ATOL' ? gap(a, b) : gap(actualOrdinal(index), expectedOrdinal(index));
  };

  let [worst, worstIndex, wrong] = [0, 0, 0];
  for (let index = 0; index < expectedItems.length; index++) {
    if (actualItems[index] === expectedItems[index] && !checkZeroSign) continue;
    const distance = distanceAt(index);
    if (distance > tolerance.value) wrong++;
    if (distance > worst) [worst, worstIndex] = [distance, index];
  }
  if (wrong === 0) return { worst };

  const unit = tolerance.metric === 'ULP' ? ' ULP' : '';
  const fault =
    `at index ${worstIndex} is ${show(actualValues[worstIndex])}, expected ${show(expectedValues[worstIndex])}: ` +
    `${worst}${unit} apart, ${tolerance.value} allowed (${wrong} of ${expectedItems.length} elements wrong)`;
  return { worst, fault };
}
