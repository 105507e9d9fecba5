// Measures a function's error through the direct API, against double precision.
import { functions } from '../../build/replay.js';

const SLOPE = Math.fround(0.3);
const SMALLEST_NORMAL = 2 ** -126;
const BEYOND_LARGEST = 2 ** 128;

/** So many inputs stay in cache between the call and the comparison. */
export const BATCH = 1 << 14;

function roundEven(x) {
  const nearest = Math.round(x);
  return nearest - x === 0.5 ? 2 * Math.round(x / 2) : nearest;
}

/** As IEEE 754 has it. JavaScript gives NaN for a base of ±1 and an exponent that is not finite. */
export const pow = (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);

/** An exponent that takes `base` anywhere from underflow to overflow; for a negative base, mostly a whole one. */
function exponentFor(base, index) {
  const exponent = (((index * 0.6180339887) % 1) * 290 - 156) / Math.log2(Math.abs(base));
  return base < 0 && index % 8 !== 0 ? Math.round(exponent) : exponent;
}

/** Where they are not Math's. Far out, the series of erf and gelu are slow, and change nothing. */
const REFERENCES = {
  ...functions,
  neg: (x) => -x,
  reciprocal: (x) => 1 / x,
  roundEven,
  pow,
  elu: (x) => functions.elu(x, 1),
  leakyRelu: (x) => functions.leakyRelu(x, SLOPE),
  prelu: functions.leakyRelu,
  erf: (x) => (x === 0 || Math.abs(x) > 8 ? Math.sign(x) : functions.erf(x)),
  gelu: (x) => (Math.abs(x) > 40 ? x * Number(x > 0) : functions.gelu(x)),
};

const SECOND_ARGUMENTS = { pow: exponentFor, prelu: () => SLOPE };

/** The distance of a float32 from the true value, in units in the last place of that. */
export function ulpsBetween(actual, exact) {
  const rounded = Math.fround(exact);
  if (Object.is(actual, exact)) return 0;
  if (Number.isNaN(actual) || Number.isNaN(exact)) return Infinity;
  if (actual === rounded && !Object.is(actual, rounded)) return Infinity;
  const [a, b] = [actual, exact].map((x) => Math.max(-BEYOND_LARGEST, Math.min(x, BEYOND_LARGEST)));
  const binade = Math.min(Math.floor(Math.log2(Math.max(Math.abs(b), SMALLEST_NORMAL))), 127);
  return Math.abs(a - b) / 2 ** (binade - 23);
}

/** The worst error of one function, over the inputs that it has been given. */
export class Meter {
  worst = { ulps: 0 };

  constructor(ops, name) {
    const [x, y, out] = [ops.alloc(BATCH), ops.alloc(BATCH), ops.alloc(BATCH)];
    Object.assign(this, { x, y, out, second: SECOND_ARGUMENTS[name], reference: REFERENCES[name] ?? Math[name] });
    this.bits = new Int32Array(x.buffer, x.byteOffset, BATCH);
    const options = { out, ...(name === 'leakyRelu' && { alpha: SLOPE }) };
    this.call = this.second ? () => ops[name](x, y, options) : () => ops[name](x, options);
  }

  /** Tries a batch of floats whose bits count up from `first`, by `step`. */
  tryBits(first, step) {
    const { bits } = this;
    for (let i = 0, next = first | 0; i < BATCH; i++, next = (next + step) | 0) bits[i] = next;
    this.#measure();
  }

  /** Tries these numbers, each beside all sorts of others. */
  tryValues(values) {
    for (let i = 0; i < BATCH; i++) this.x[i] = values[(i + Math.floor(i / values.length)) % values.length];
    this.#measure();
  }

  #measure() {
    const { x, y, out, second, reference } = this;
    if (second) for (let i = 0; i < BATCH; i++) y[i] = second(x[i], i);
    this.call();
    let worst = this.worst.ulps;
    for (let i = 0; i < BATCH; i++) {
      const actual = out[i];
      const exact = reference(x[i], y[i]);
      // These are only shortcuts. A unit in the last place is more than 2⁻²⁴ of a number.
      if (Object.is(actual, worst < 0.5 ? exact : Math.fround(exact))) continue;
      if (Math.abs(actual - exact) < worst * 2 ** -24 * Math.abs(exact)) continue;
      const isRounded = Object.is(actual, Math.fround(exact));
      const ulps = isRounded ? 0.5 : Math.max(ulpsBetween(actual, exact), 0.501);
      if (ulps <= worst) continue;
      worst = ulps;
      this.worst = { ulps, input: second ? [x[i], y[i]] : [x[i]], actual, exact };
    }
  }
}

/** @returns {string} where a meter met its worst error */
export const describeWorst = ({ input, actual, exact }) =>
  input ? `(${input.join(', ')}) gave ${actual} for ${exact}` : '';
