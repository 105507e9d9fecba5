// Random graphs of many operators, whose results do not hang on rounding: every value stays small, and an operator
// that jumps, such as a comparison or a cast, is given only values that are computed exactly.
import { elementCount, isFloat, withOperands } from '../../build/replay.js';
import { abs, listOf, rangeOf } from '../operators/plain.mjs';
import { inLayout } from './layers.mjs';
import { Sketch } from './sketch.mjs';
import { axesOf, operand, shuffledAxes } from './surroundings.mjs';

const MOST_ELEMENTS = 2500;
const LARGEST_FLOAT = 8;
const DATA_TYPES = ['float32', 'float32', 'float32', 'float16', 'int32', 'int64', 'int8', 'uint8'];

/** Operators that round nothing, as long as their results are small multiples of 1/64. */
const EXACT = new Set(
  `abs add argMax cast clamp concat dequantizeLinear expand floor gather greater identity max maxPool2d min mul neg pad
  quantizeLinear reduceMax reduceMin reduceSum relu reshape reverse slice sub tile transpose where`.split(/\s+/),
);

const eighths = (g, dataType) =>
  isFloat(dataType) ? g.integer(-8, 8) / 8 : BigInt(g.integer(dataType === 'uint8' ? 0 : -3, 3));

class RandomGraph extends Sketch {
  /** The values that later operators may read. */
  pool = [];
  #exact = new Set();
  /** The layout of most of the graph's operators on images. */
  usualLayout = this.pick(['nchw', 'nhwc']);

  leaf(shape, options) {
    const value = super.leaf(shape, { kind: eighths, ...options });
    if (options?.kind === undefined) this.#exact.add(value.name);
    return value;
  }

  call(operator, ...args) {
    const value = super.call(operator, ...args);
    let isExact = EXACT.has(operator);
    withOperands(this.operators.at(-1).args, (name) => {
      isExact &&= !this.values.has(name) || this.#exact.has(name);
    });
    if (isExact && value.reference.values.every((x) => Number.isInteger(Number(x) * 64))) this.#exact.add(value.name);
    return value;
  }

  isExact(value) {
    return this.#exact.has(value.name);
  }

  /** Takes a value into the pool, if it is tame. */
  offer(value) {
    if (!value || elementCount(value.shape) > MOST_ELEMENTS) return;
    const { dataType, values } = value.reference;
    const [low, high] = isFloat(dataType) ? [-LARGEST_FLOAT, LARGEST_FLOAT] : rangeOf(dataType);
    const isTame = values.every((x) => x >= low && x <= high && abs(x) < 200);
    if (isTame && (dataType === 'float32' || this.isExact(value))) this.pool.push(value);
  }

  fresh(shape, dataType = 'float32') {
    return operand(this, shape, { dataType, constant: this.chance(0.4) });
  }

  /** A value of x's type: one from the pool that `fits`, or else a new one of `shape`. */
  partner(x, fits, shape) {
    const candidates = this.pool.filter((value) => value.dataType === x.dataType && fits(value.shape));
    return candidates.length > 0 && this.chance(0.7) ? this.pick(candidates) : this.fresh(shape, x.dataType);
  }

  broadcastPartner(x) {
    const fits = (shape) =>
      shape.every((size, i) => [1, size].includes(x.shape[i - shape.length + x.shape.length] ?? 1) || size === 1);
    return this.partner(x, fits, this.narrowed(x.shape));
  }

  weights(shape, depth) {
    const kind = () => Math.fround(this.real(-1, 1) * Math.sqrt(3 / depth));
    return operand(this, shape, { constant: this.chance(0.8), kind });
  }

  layout() {
    return this.chance(0.85) ? this.usualLayout : this.pick(['nchw', 'nhwc']);
  }
}

function primeFactors(number) {
  const factors = [];
  for (let [rest, factor] = [number, 2]; rest > 1; factor++) {
    for (; rest % factor === 0; rest /= factor) factors.push(factor);
  }
  return factors;
}

/** Half the time the factors stay in order, so that axes are only split and joined. */
function reshaped(g, x) {
  const factors = x.shape.flatMap(primeFactors);
  const shape = listOf(g.pick([1, 2, 3, 4, 4, 4, 5]), () => 1);
  const axes = factors.map(() => g.axis({ shape }));
  if (g.chance()) axes.sort();
  for (const [index, factor] of factors.entries()) shape[axes[index]] *= factor;
  return g.reshape(x, shape);
}

const when = (applies, move) => (g, x) => applies(x, g) && move(g, x);
const hasAxes = (x) => x.shape.length > 0;
const isExact = (x, g) => g.isExact(x);
const reducing = (g, x) => ({ axes: g.axes(x).slice(0, 2), keepDimensions: g.chance(0.7) });

/** Each takes a value, and gives another, or nothing if it does not apply. */
const ON_ANY_TYPE = [
  reshaped,
  reshaped,
  shuffledAxes,
  shuffledAxes,
  (g, x) => g.identity(x),
  (g, x) => g.reverse(x, { axes: g.axes(x).slice(0, 2) }),
  (g, x) =>
    g.expand(x, [...(x.shape.length < 4 ? [2] : []), ...x.shape.map((size) => (size > 1 ? size : g.integer(1, 3)))]),
  when(hasAxes, (g, x) => g.tile(x, x.shape.map(() => 1).with(g.axis(x), 2))),
  when(hasAxes, (g, x) => {
    const starts = x.shape.map((size) => (g.chance(0.7) ? 0 : g.integer(0, size >> 1)));
    const sizes = x.shape.map((size, axis) => Math.max(1, size - starts[axis] - g.pick([0, 0, 0, 1])));
    return g.slice(x, starts, sizes, { strides: sizes.map((size) => (size > 1 && g.chance(0.15) ? 2 : 1)) });
  }),
  ...listOf(2, () =>
    when(hasAxes, (g, x) => {
      const axis = g.axis(x);
      const fits = (shape) => shape.length > axis && `${shape.with(axis, 0)}` === `${x.shape.with(axis, 0)}`;
      const others = listOf(g.integer(1, 2), () => g.partner(x, fits, x.shape.with(axis, g.integer(1, 4))));
      return g.concat(g.shuffled([x, ...others]), axis);
    }),
  ),
  when(hasAxes, (g, x) => {
    const padding = () => x.shape.map((size) => (size > 1 && g.chance(0.3) ? 1 : 0));
    return g.pad(x, padding(), padding(), { mode: g.pick(['constant', 'edge', 'reflection']), value: 1 });
  }),
  when(hasAxes, (g, x) => g.gather(x, g.fresh([g.integer(1, 4)], 'int32'), { axis: g.axis(x) })),
  ...listOf(
    4,
    () => (g, x) => g[g.pick(['add', 'add', 'sub', 'mul', 'max', 'min'])](...g.shuffled([x, g.broadcastPartner(x)])),
  ),
  (g, x) => g.clamp(x, { minValue: 0, maxValue: 2 }),
  (g, x) => g[g.pick(['reduceMax', 'reduceMin'])](x, reducing(g, x)),
  (g, x) => g.where(g.greater(g.fresh(g.narrowed(x.shape)), g.fresh([])), ...g.shuffled([x, g.broadcastPartner(x)])),
  when(isExact, (g, x) => g.cast(x, g.pick(DATA_TYPES))),
  when(isExact, (g, x) => g.greater(x, g.fresh(g.narrowed(x.shape), x.dataType))),
  when(isExact, (g, x) => hasAxes(x) && g.argMax(x, g.axis(x), { keepDimensions: g.chance() })),
];

function quantized(g, x) {
  const shape = x.shape.map((size) => (g.chance(0.7) ? 1 : g.pick([size, ...primeFactors(size)])));
  const dataType = g.pick(['int8', 'uint8', 'int4', 'uint4', 'int32']);
  const scale = g.add(g.abs(g.constant(shape)), g.filled(0.125));
  const zeroPoint = g.leaf(shape, { dataType, constant: g.chance(0.8), kind: () => BigInt(g.integer(0, 7)) });
  return g.dequantizeLinear(g.quantizeLinear(x, scale, zeroPoint), scale, zeroPoint);
}

function product(g, x) {
  const [rows, depth] = x.shape.slice(-2);
  const batches = g.narrowed(x.shape.slice(0, -2));
  return g.pick([
    () => g.matmul(x, g.weights([...batches, depth, g.pick([depth, g.integer(1, 20)])], depth)),
    () => g.matmul(g.weights([...batches, g.integer(1, 12), rows], rows), x),
    () => {
      const axes = axesOf(x.shape);
      const flipped = g.transpose(x, { permutation: axes.with(-1, axes.at(-2)).with(-2, axes.at(-1)) });
      return rows < 30 && g.linear(g.matmul(x, flipped), { alpha: 1 / depth });
    },
  ])();
}

const ON_FLOATS = [
  ...listOf(
    3,
    () => (g, x) => g[g.pick(['relu', 'relu', 'neg', 'abs', 'tanh', 'sigmoid', 'gelu', 'hardSwish', 'erf'])](x),
  ),
  (g, x) => g.mul(x, g.sigmoid(x)),
  (g, x) => g.div(x, g.add(g.abs(g.broadcastPartner(x)), g.filled(1))),
  (g, x) => g[g.pick(['reduceMean', 'reduceSum', 'reduceL2'])](x, reducing(g, x)),
  when(hasAxes, (g, x) => g.softmax(x, g.axis(x))),
  when(hasAxes, (g, x) => {
    const axes = g.chance() ? [x.shape.length - 1] : g.axes(x).slice(0, 2);
    const parameter = () => g.maybe(() => g.fresh(axes.map((axis) => x.shape[axis])));
    return g.layerNormalization(x, { axes, epsilon: 0.5, scale: parameter(), bias: parameter() });
  }),
  when(isExact, (g, x) => g.floor(x)),
  when(isExact, quantized),
  ...listOf(3, () => when((x) => x.shape.length >= 2 && Math.max(...x.shape) < 100, product)),
];

const sizesOf = (x, layout) => Object.fromEntries([...layout].map((letter, axis) => [letter, x.shape[axis]]));

function convolution(g, x, inputLayout) {
  const { c } = sizesOf(x, inputLayout);
  const groups = g.pick([1, 1, c, primeFactors(c)[0] ?? 1]);
  const [size, stride, o] = [
    g.pick([1, 1, 3]),
    g.pick([1, 1, 1, 2]),
    g.pick([c, groups * g.integer(1, groups > 1 ? 2 : 18)]),
  ];
  const filterLayout = inputLayout === 'nchw' ? 'oihw' : g.pick(['ohwi', 'hwio', 'ihwo']);
  const filter = g.weights(inLayout(filterLayout, { h: size, w: size, i: c / groups, o }), (size * size * c) / groups);
  const options = { strides: [stride, stride], padding: listOf(4, () => size >> 1), bias: g.maybe(() => g.fresh([o])) };
  return g.conv2d(x, filter, { ...options, groups, inputLayout, filterLayout });
}

/** These also take a layout. */
const ON_IMAGES = [
  ...listOf(5, () => convolution),
  (g, x, inputLayout) => {
    const { c } = sizesOf(x, inputLayout);
    const options = { strides: [g.integer(1, 2), 1], groups: 1, inputLayout, filterLayout: 'iohw' };
    return g.convTranspose2d(x, g.weights([c, g.integer(1, 9), 2, 1], c), options);
  },
  (g, x, layout) => {
    const options = { windowDimensions: [2, 3], padding: [1, 0, 1, 1], strides: [g.integer(1, 2), 1], layout };
    return g[g.pick(['maxPool2d', 'averagePool2d'])](x, g.chance(0.7) ? options : { layout });
  },
  (g, x, layout) => {
    const axes = [layout.indexOf('h'), layout.indexOf('w')];
    return g.resample2d(x, { axes, scales: [2, 1], mode: g.pick(['linear', 'nearest-neighbor']) });
  },
  (g, x, layout) => {
    const parameter = () => g.fresh([sizesOf(x, layout).c]);
    const options = { epsilon: 0.5, scale: g.maybe(parameter), bias: g.maybe(parameter) };
    return g.chance()
      ? g.instanceNormalization(x, { ...options, layout })
      : g.batchNormalization(x, parameter(), g.abs(parameter()), { ...options, axis: layout.indexOf('c') });
  },
];

function grow(g, x) {
  if (x.dataType !== 'float32') return g.pick(ON_ANY_TYPE)(g, x);
  const isImage = x.shape.length === 4 && Math.max(...x.shape) < 40;
  return g.pick(isImage && g.chance(0.35) ? ON_IMAGES : g.pick([ON_ANY_TYPE, ON_FLOATS]))(g, x, g.layout());
}

/** Gives a sketch and its outputs. Most operators read the latest value, which makes chains for the compiler to fuse. */
export function randomGraph(seed) {
  const g = new RandomGraph(seed);
  const shape = listOf(g.pick([2, 3, 4, 4, 4]), (axis) => (axis === 0 ? g.integer(1, 2) : g.integer(1, 8)));
  g.offer(g.identity(g.leaf(shape, { dataType: g.chance(0.85) ? 'float32' : g.pick(DATA_TYPES) })));
  for (let left = g.integer(3, 24); left > 0; left--) {
    if (g.chance(0.05)) g.offer(g.identity(g.constant(g.pick(g.pool).shape)));
    g.offer(grow(g, g.chance(0.8) ? g.pool.at(-1) : g.pick(g.pool)));
  }
  return { g, outputs: [g.pool.at(-1), ...listOf(g.integer(0, 3), () => g.pick(g.pool))] };
}
