// What may stand before and after a product or a convolution, and changes how its kernel reads, finishes and writes.
import { elementCount } from '../../build/replay.js';
import { listOf } from '../operators/plain.mjs';

export const axesOf = (shape) => [...shape.keys()];

export function shuffledAxes(g, x) {
  return g.transpose(x, { permutation: g.shuffled(axesOf(x.shape)) });
}

/** Ways to come by a tensor of `shape`, given `leaf`, which makes one of any shape. */
const SOURCES = [
  function transposed(g, shape, leaf) {
    const order = g.shuffled(axesOf(shape));
    const permutation = axesOf(shape).map((axis) => order.indexOf(axis));
    return g.transpose(leaf(order.map((axis) => shape[axis])), { permutation });
  },
  function sliced(g, shape, leaf) {
    const [axis, stride, start] = [g.axis({ shape }), g.pick([1, 1, 2]), g.integer(0, 2)];
    const sizes = shape.with(axis, shape[axis] * stride);
    const only = (value, otherwise) => shape.map(() => otherwise).with(axis, value);
    const whole = leaf(sizes.with(axis, start + sizes[axis] + g.integer(0, 2)));
    return g.slice(whole, only(start, 0), sizes, { strides: only(stride, 1) });
  },
  (g, shape, leaf) => g.expand(leaf(shape.with(g.axis({ shape }), 1)), shape),
  (g, shape, leaf) => g.reverse(leaf(shape), { axes: [g.axis({ shape })] }),
  (g, shape, leaf) => g.reshape(leaf([elementCount(shape)]), shape),
];

/** A leaf, or half the time a view of one. It takes the options of `leaf`. */
export function operand(g, shape, options) {
  const leaf = (own) => g.leaf(own, options);
  return shape.length === 0 || g.chance() ? leaf(shape) : g.pick(SOURCES)(g, shape, leaf);
}

const other = (g, shape) => operand(g, shape, { constant: g.chance() });
export const eitherWay = (g, operator, ...operands) => g[operator](...g.shuffled(operands));

/** Each takes the value, and the shape of one number for each of its channels. All are continuous. */
const EPILOGUES = [
  (g, y, channels) => eitherWay(g, 'add', y, other(g, channels)),
  (g, y) => eitherWay(g, 'add', y, other(g, y.shape)),
  (g, y) => g.relu(y),
  (g, y) => g.clamp(y, { minValue: -0.5, maxValue: 1.25 }),
  (g, y) => eitherWay(g, g.pick(['add', 'sub', 'mul', 'max']), y, other(g, g.narrowed(y.shape))),
  (g, y, channels) => g.prelu(y, other(g, channels)),
  (g, y) => g[g.pick(['hardSwish', 'sigmoid', 'tanh', 'leakyRelu', 'neg'])](y),
  (g, y) => eitherWay(g, 'mul', y, g.sigmoid(y)),
  (g, y) => eitherWay(g, 'add', y, g.relu(y)),
  (g, y) => g.where(g.greater(y, g.filled(0)), y, g.mul(y, g.filled(0.25))),
];

/** `y` after up to four element-wise steps. */
export function withEpilogue(g, y, channelAxis) {
  const channels = y.shape.slice(channelAxis).fill(1, 1);
  return listOf(g.integer(0, 4), () => g.pick(EPILOGUES)).reduce((value, next) => next(g, value, channels), y);
}

function joined(g, y, axis) {
  return g.concat(g.shuffled([y, other(g, y.shape.with(axis, g.integer(1, 3)))]), axis);
}

/** The outputs of a graph that ends in `y`, which may have to be written with gaps or in another order. */
export function outputsFrom(g, y, channelAxis) {
  return g.pick([
    () => [y],
    () => [y],
    () => [joined(g, y, channelAxis)],
    () => [joined(g, y, g.axis(y))],
    () => [shuffledAxes(g, y)],
    () => [y, g.abs(y)],
  ])();
}
