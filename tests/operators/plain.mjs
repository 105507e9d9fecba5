// Tensors for the references, where clarity counts and speed does not: floats are doubles, and integers are BigInts.
import { f16round } from '@petamoriken/float16';
import { elementCount, isBig, isFloat } from '../../build/replay.js';

const bitsOf = (dataType) => Number(dataType.replace(/\D+/, ''));

export class Plain {
  constructor(dataType, shape, values) {
    this.dataType = dataType;
    this.shape = shape;
    this.values = values;
  }

  /** Where an index points. Axes line up from the last, and one of size 1 repeats, as in broadcasting. */
  offsetOf(index) {
    const skipped = index.length - this.shape.length;
    return this.shape.reduce((offset, size, axis) => offset * size + (size === 1 ? 0 : index[skipped + axis]), 0);
  }

  at(index) {
    return this.values[this.offsetOf(index)];
  }

  reshaped(shape) {
    return new Plain(this.dataType, shape, this.values);
  }

  /** As the replayer takes a tensor. Integers wrap around. */
  toListing() {
    const { dataType, shape, values } = this;
    if (isFloat(dataType)) return { dataType, shape, values };
    const [wrap, bits] = [dataType.startsWith('u') ? BigInt.asUintN : BigInt.asIntN, bitsOf(dataType)];
    const asItem = isBig(dataType) ? BigInt : Number;
    return { dataType, shape, values: values.map((value) => asItem(wrap(bits, value))) };
  }
}

export const listOf = (length, itemAt) => Array.from({ length }, (_, index) => itemAt(index));

/** Visits each index of a shape in row-major order. The index is one array, changed in place. */
export function forEachIndex(shape, visit) {
  const index = shape.map(() => 0);
  for (let left = elementCount(shape); left > 0; left--) {
    visit(index);
    for (let axis = shape.length - 1; axis >= 0 && ++index[axis] === shape[axis]; axis--) index[axis] = 0;
  }
}

export function tabulate(dataType, shape, valueAt) {
  const values = [];
  forEachIndex(shape, (index) => values.push(valueAt(index)));
  return new Plain(dataType, shape, values);
}

export function broadcastShapes(...shapes) {
  const rank = Math.max(...shapes.map((shape) => shape.length));
  return listOf(rank, (axis) => Math.max(...shapes.map((shape) => shape[axis - rank + shape.length] ?? 1)));
}

export function mapElements(dataType, operands, compute) {
  const shape = broadcastShapes(...operands.map((operand) => operand.shape));
  return tabulate(dataType, shape, (index) => compute(...operands.map((operand) => operand.at(index))));
}

export function transposed(input, permutation) {
  const inverse = permutation.map((_, axis) => permutation.indexOf(axis));
  const shape = permutation.map((axis) => input.shape[axis]);
  return tabulate(input.dataType, shape, (index) => input.at(inverse.map((axis) => index[axis])));
}

/** A tensor whose axes are named by the letters of `from`, such as "nhwc", rearranged into the order of `to`. */
export const relaid = (input, from, to) =>
  transposed(
    input,
    [...to].map((letter) => from.indexOf(letter)),
  );

/** What `fold` makes of the values along `axes`, in a tensor where those axes have size 1. */
export function folded(input, axes, fold, dataType = input.dataType) {
  const shape = input.shape.map((size, axis) => (axes.includes(axis) ? 1 : size));
  const groups = tabulate(dataType, shape, () => []);
  forEachIndex(input.shape, (index) => groups.at(index).push(input.at(index)));
  return new Plain(
    dataType,
    shape,
    groups.values.map((group) => fold(group)),
  );
}

export const sum = (values) => values.reduce((total, value) => total + value);
export const mean = (values) => sum(values) / values.length;
export const abs = (x) => (typeof x === 'bigint' ? (x < 0 ? -x : x) : Math.abs(x));
export const max = (a, b) => (Number.isNaN(a) || a > b ? a : b);
export const min = (a, b) => (Number.isNaN(a) || a < b ? a : b);
export const clamp = (x, low, high) => min(max(x, low), high);
export const zeroOf = (dataType) => (isFloat(dataType) ? 0 : 0n);

export function roundEven(x) {
  const rounded = Math.round(x);
  return rounded - x === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export const roundTo = (dataType, x) => (dataType === 'float16' ? f16round(x) : Math.fround(x));

/** The lowest and highest value of an integer type. */
export function rangeOf(dataType) {
  const count = 1n << BigInt(bitsOf(dataType));
  return dataType.startsWith('u') ? [0n, count - 1n] : [-count / 2n, count / 2n - 1n];
}

/** A number as an integer type holds it: truncated, saturated, and 0 for NaN. */
export function saturate(dataType, x) {
  return Number.isNaN(x) ? 0n : clamp(BigInt(Math.trunc(clamp(x, -1e30, 1e30))), ...rangeOf(dataType));
}
