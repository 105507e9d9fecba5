// Graphs that look like a pattern that the compiler knows, but mean something else or share its inner values.
import { test } from 'node:test';
import { values } from '../operators/draw.mjs';
import { listOf } from '../operators/plain.mjs';
import { ORDINARY } from './layers.mjs';
import { dequantized, quantizedWeights } from './quantized-layers.mjs';
import { check } from './run.mjs';
import { Sketch, seeds } from './sketch.mjs';
import { shuffledAxes } from './surroundings.mjs';
import { fewTokens, spelledAttention, spelledGelu, spelledNorm } from './transformer-layers.mjs';

const mean = (g, x, ...axes) => g.reduceMean(x, { axes, keepDimensions: true });
const positive = (g, shape) => g.constant(shape, { kind: values.between(0.25, 2) });
const norm = (partsFor) => (g, x) => spelledNorm(g, x, [2], partsFor(g, x));
const gelu = (partsFor) => (g, x) => spelledGelu(g, x, partsFor(g, x));
const attention = (weigh) => (g) =>
  spelledAttention(g, { ...fewTokens(g), queries: 6, keys: 6 }, ORDINARY, (s) => weigh(g, s));
const anyCodes = (g) => g.pick(['int4', 'uint4', 'int8', 'uint8']);
const anyBlocks = (g, shape) => shape.map((size) => g.pick([1, 2, 3, 4, size].filter((count) => size % count === 0)));
const anyQuantized = (g, shape, options) => dequantized(g, anyCodes(g), shape, anyBlocks(g, shape), options);

/** Each takes an input whose three axes have one size, so that a wrong axis still fits. */
const NEAR_MISSES = {
  'a norm that subtracts from the mean': norm((g, x) => ({ centre: () => g.sub(mean(g, x, 2), x) })),
  'a norm centred along another axis': norm((g, x) => ({ centre: () => g.sub(x, mean(g, x, 1)) })),
  'a norm centred on another tensor': norm((g, x) => ({ centre: () => g.sub(x, mean(g, g.leaf(x.shape), 2)) })),
  'a norm whose mean drops its axis': norm((g, x) => ({ centre: () => g.sub(x, g.reduceMean(x, { axes: [2] })) })),
  'a norm whose variance drops its axis': norm((g) => ({ average: (s) => g.reduceMean(s, { axes: [2] }) })),
  'a norm whose variance is reshaped': norm((g) => ({ average: (s) => g.reshape(mean(g, s, 2), [6, 1, 6]) })),
  'a norm that sums': norm((g) => ({ average: (s) => g.reduceSum(s, { axes: [2], keepDimensions: true }) })),
  'a norm of fourth powers': norm((g) => ({ square: (d) => g.pow(d, g.filled(4)) })),
  'a norm of uncentred squares': norm((g, x) => ({ square: () => g.mul(x, x) })),
  'a norm with an epsilon for each row': norm((g) => ({ epsilon: positive(g, [6, 1]) })),
  'a norm whose epsilon adds an axis': norm((g) => ({ epsilon: g.expand(g.filled(0.5), [2, 1, 1, 1]) })),
  'a norm that multiplies': norm((g) => ({ divide: (d, spread) => g.mul(d, g.pow(spread, g.filled(0.5))) })),
  'a norm with twice the reciprocal': norm((g) => ({ divide: (d, s) => g.mul(d, g.div(g.filled(2), g.sqrt(s))) })),
  'a norm over axes that are apart': (g, x) => spelledNorm(g, x, [0, 2]),
  'a norm': norm(() => ({})),

  'a GELU with another divisor': gelu(() => ({ divisor: 1.41 })),
  'a GELU with a negative divisor': gelu(() => ({ divisor: -Math.SQRT2 })),
  'a GELU with another half': gelu(() => ({ half: 0.501 })),
  'a GELU with another one': gelu((g) => ({ one: g.constant([6], { kind: [1, 1, 1, 2, 1, 1] }) })),
  'a GELU whose one adds an axis': gelu((g) => ({ one: g.expand(g.filled(1), [2, 1, 1, 1]) })),
  'a GELU that gates another tensor': gelu((g, x) => ({ gated: g.transpose(x) })),
  'a GELU of tanh': gelu(() => ({ erf: 'tanh' })),
  'a GELU': gelu(() => ({})),
  'a SiLU that gates another tensor': (g, x) => g.mul(g.transpose(x), g.sigmoid(x)),

  'attention with a softmax along another axis': attention((g, s) => g.softmax(g.tanh(s), g.integer(0, 2))),
  'attention with transposed scores': attention((g, s) =>
    g.softmax(g.transpose(g.tanh(s), { permutation: [0, 1, 3, 2] }), 3),
  ),
  'attention with a softmax over pairs of rows': attention((g, s) =>
    g.reshape(g.softmax(g.reshape(s, [...s.shape.slice(0, 2), 3, 12]), 3), s.shape),
  ),
  'attention with a softmax over merged heads': attention((g, s) => {
    const merged = g.reshape(s, [s.shape[0] * s.shape[1], 6, 6]);
    return g.reshape(g.softmax(g.add(merged, g.leaf(g.narrowed(merged.shape))), 2), s.shape);
  }),
  'attention with scaled weights': attention((g, s) => g.mul(g.softmax(s, 3), g.leaf([6]))),
  'attention whose mask adds a batch': attention((g, s) => g.softmax(g.add(s, g.leaf([2, 1, 1, 1, 6])), 4)),
  'attention whose weights come second': (g, x) => g.matmul(x, g.softmax(g.matmul(x, x), 2)),
  'attention whose values have more batches': (g, x) => g.matmul(g.softmax(g.matmul(x, x), 2), g.leaf([2, 1, 6, 5])),
  'attention of one tensor with itself': (g, x) => g.add(g.matmul(g.softmax(g.add(g.matmul(x, x), x), 2), x), x),
  attention: attention((g, s) => g.softmax(s, 3)),

  'weights in blocks of any shape': (g) => g.matmul(g.leaf([3, 24]), anyQuantized(g, [24, 12])),
  'weights reshaped across their blocks': (g) =>
    g.matmul(g.leaf([3, 16]), g.reshape(shuffledAxes(g, anyQuantized(g, g.shuffled([4, 6, 8]))), [16, 12])),
  'weights in batches': (g) => g.matmul(g.leaf([3, 16]), anyQuantized(g, [2, 16, 12])),
  'weights on the left': (g) => g.matmul(anyQuantized(g, [12, 16]), g.leaf([16, 3])),
  'weights that change at each run': (g) => g.matmul(g.leaf([3, 16]), anyQuantized(g, [16, 12], { constant: false })),
  'weights that products of all kinds share': (g) => {
    const weights = quantizedWeights(g, anyCodes(g), g.integer(1, 2), 16, 16);
    const left = () =>
      g.pick([g.leaf([2, weights.shape[0]]), anyQuantized(g, [2, weights.shape[0]], { constant: false })]);
    return g.matmul(g.add(g.matmul(left(), weights), g.matmul(left(), weights)), g.transpose(weights));
  },
  'a convolution of any quantised operands': (g) => {
    const [c, groups] = [g.pick([8, 9, 12]), g.pick([1, 1, 1, 3])];
    const x = dequantized(g, anyCodes(g), [1, c * groups, 4, 4], [1, g.pick([1, 1, c]), 1, 1], { constant: false });
    const options = { groups, padding: [1, 0, 0, 1], inputLayout: 'nchw', filterLayout: 'oihw' };
    return g.conv2d(x, anyQuantized(g, [6, c, 2, 1]), options);
  },
  'a gather from any quantised table': (g) => {
    const table = g.pick([(t) => t, (t) => shuffledAxes(g, t)])(
      anyQuantized(
        g,
        listOf(g.integer(1, 3), () => g.pick([1, 3, 4, 6])),
      ),
    );
    const indices = g.leaf(
      listOf(g.integer(0, 2), () => g.integer(1, 3)),
      { dataType: 'int32', kind: values.between(-7, 7) },
    );
    return g.gather(table, indices, { axis: g.axis(table) });
  },
};

for (const [name, draw] of Object.entries(NEAR_MISSES)) {
  test(`${name} keeps its meaning, also when an inner value is an output`, async () => {
    for (const seed of seeds(4)) {
      const g = new Sketch(`${name} ${seed}`);
      const y = draw(g, g.leaf([6, 6, 6], { kind: values.between(-1, 2) }));
      await check(g, [y]);
      await check(g, [y, g.values.get(g.pick(g.operators).outputs[0])]);
    }
  });
}
