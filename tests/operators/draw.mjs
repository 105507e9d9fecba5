// Random arguments for one call of an operator, within the limits that the package advertises for it.
import { isFloat } from '../../build/replay.js';
import { Random } from '../support/random.mjs';
import { clamp, listOf, rangeOf, roundTo, tabulate } from './plain.mjs';

const SPECIAL_FLOATS = [0, 1, -1, 0.5, -2.5, Infinity, -Infinity, Number.NaN, 1e-40, 1e-7, 6e4, -3e38];

/** Kinds of element. Each is a function of the draw and the data type. */
export const values = {
  between: (low, high) => (draw, dataType) =>
    isFloat(dataType)
      ? roundTo(dataType, draw.real(low, high))
      : clamp(BigInt(Math.round(draw.real(low, high))), ...rangeOf(dataType)),

  /** Floats of ordinary size, and integers of every size. */
  usual(draw, dataType) {
    if (isFloat(dataType)) return roundTo(dataType, draw.real(-4, 4));
    const [low, high] = rangeOf(dataType);
    if (draw.chance(0.25)) return draw.chance(0.2) ? draw.pick([low, high]) : values.between(-3, 3)(draw, dataType);
    return low + (((BigInt(draw.uint32()) << 32n) | BigInt(draw.uint32())) % (high - low + 1n));
  },

  /** The usual, and now and then a NaN, an infinity, a subnormal or a huge float. */
  any: (draw, dataType) =>
    isFloat(dataType) && draw.chance(0.1) ? roundTo(dataType, draw.pick(SPECIAL_FLOATS)) : values.usual(draw, dataType),
};

export class Draw extends Random {
  /**
   * @param limits the operator's member of opSupportLimits()
   * @param size about how many elements the largest tensor should have
   */
  constructor(seed, limits, size) {
    super(seed);
    this.limits = limits;
    this.size = size;
  }

  dataType(operand = 'input') {
    const { dataTypes } = this.limits[operand];
    return dataTypes.includes('float32') && this.chance(0.4) ? 'float32' : this.pick(dataTypes);
  }

  /** The ends of the range come up more often than their share. */
  rank(operand = 'input', { least = 0, most = Infinity } = {}) {
    const { min, max } = this.limits[operand].rankRange;
    const [low, high] = [Math.max(min, least), Math.min(max, most)];
    return this.chance(0.3) ? this.pick([low, high]) : this.integer(low, clamp(5, low, high));
  }

  /** A lopsided shape of about `size` elements: some axes long, some short, and few of them round numbers. */
  shape(rank, size = this.size) {
    const weights = listOf(rank, () => this.real(0.05, 1) ** 2);
    let [weightLeft, sizeLeft] = [weights.reduce((a, b) => a + b, 0), size * this.real(0.5, 1)];
    const shape = weights.map((weight) => {
      const dimension = Math.max(1, Math.round(sizeLeft ** (weight / weightLeft)));
      [weightLeft, sizeLeft] = [weightLeft - weight, sizeLeft / dimension];
      return dimension;
    });
    return this.shuffled(shape);
  }

  /** A shape that broadcasts to `shape`. */
  narrowed(shape) {
    if (this.chance(0.3)) return shape;
    return shape.slice(this.chance() ? 0 : this.integer(0, shape.length)).map((size) => (this.chance(0.4) ? 1 : size));
  }

  /** Shapes that broadcast together, to `shape`'s size at most. */
  broadcastable(shape, count) {
    const widest = this.chance(0.7) ? shape : this.narrowed(shape);
    return this.shuffled([widest, ...listOf(count - 1, () => this.narrowed(shape))]);
  }

  axis({ shape }) {
    return this.integer(0, shape.length - 1);
  }

  /** Some of a tensor's axes, in any order; maybe none, maybe all. */
  axes({ shape }) {
    return this.shuffled([...shape.keys()]).slice(0, this.integer(0, shape.length));
  }

  /** A value, or half the time nothing, which leaves an option at its default. */
  maybe(make) {
    return this.chance() ? make() : undefined;
  }

  flag() {
    return this.pick([true, false, undefined]);
  }

  /** A coefficient that float16 holds exactly. */
  coefficient() {
    return this.maybe(() => this.integer(-40, 40) / 16);
  }

  tensor(dataType, shape, kind = values.usual) {
    return tabulate(dataType, shape, () => kind(this, dataType));
  }

  /** A tensor of any type and rank that the operand may have. */
  operand(name = 'input', kind = values.usual, size = this.size) {
    return this.tensor(this.dataType(name), this.shape(this.rank(name), size), kind);
  }
}
