// Valid graphs at the edges: arithmetic that passes 32 bits or nears the limits of float32, and very many operators.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listOf } from '../operators/plain.mjs';
import { weights } from './networks.mjs';
import { quantizedWeights } from './quantized-layers.mjs';
import { check, withCompiled } from './run.mjs';
import { Sketch } from './sketch.mjs';

const MOST = 2 ** 32 - 1;
const HALF = 2 ** 31;

/** Along one axis, for a window of two taps over five pixels. Each gives only a few outputs. */
const HUGE_WINDOWS = [
  { stride: MOST },
  { stride: HALF, before: HALF },
  { stride: HALF, after: MOST },
  { stride: HALF + 1, before: MOST, after: MOST },
  { stride: 2 ** 30, before: HALF, after: HALF },
  { stride: MOST, before: MOST, after: MOST },
  { dilation: MOST - 1, before: MOST - 2 },
  { dilation: HALF, after: HALF },
  { dilation: HALF, stride: HALF, before: HALF, after: MOST },
];

const CHANNELS = {
  'a shallow convolution': { c: 3, groups: 1, o: 4 },
  'a direct convolution': { c: 17, groups: 1, o: 9 },
  'a depthwise convolution': { c: 6, groups: 6, o: 6 },
};

function convolution(g, [h, w], { c, groups, o }, [height, width], options) {
  const filter = g.constant([height, width, c / groups, o]);
  return g.conv2d(g.leaf([1, h, w, c]), filter, { ...options, groups, inputLayout: 'nhwc', filterLayout: 'hwio' });
}

for (const [name, channels] of Object.entries(CHANNELS)) {
  test(`${name} takes huge strides, dilations and paddings`, async () => {
    for (const { stride = 1, dilation = 1, before = 0, after = 0 } of HUGE_WINDOWS) {
      for (const axis of [0, 1]) {
        const g = new Sketch(name);
        const options = {
          strides: [1, 1].with(axis, stride),
          dilations: [1, 1].with(axis, dilation),
          padding: [0, 0, 0, 0].toSpliced(2 * axis, 2, before, after),
        };
        await check(g, [convolution(g, [5, 5], channels, [2, 2], options)]);
      }
    }
  });
}

test('a transposed convolution takes huge strides, dilations and paddings', async () => {
  for (const [size, options] of [
    [1, { strides: [MOST, MOST] }],
    [2, { strides: [HALF, HALF], padding: [HALF - 1, 0, 0, HALF - 1] }],
    [3, { strides: [HALF, HALF], padding: [HALF, HALF - 1, MOST, 0] }],
    [3, { dilations: [HALF, HALF], padding: [HALF, 0, 0, HALF] }],
  ]) {
    const g = new Sketch(size);
    const layouts = { groups: 1, inputLayout: 'nchw', filterLayout: 'iohw' };
    await check(g, [
      g.convTranspose2d(g.leaf([1, 3, size, size]), g.constant([3, 2, 2, 2]), { ...options, ...layouts }),
    ]);
  }
});

test('a shallow input is not padded to a size far beyond the input and the output', async () => {
  const g = new Sketch('padded');
  const options = { strides: [2 ** 16, 1], padding: [0, 0, 0, 2 ** 16] };
  const { arenaBytes } = await check(g, [convolution(g, [2 ** 16, 1], { c: 1, groups: 1, o: 1 }, [1, 2], options)]);
  assert.ok(arenaBytes < 2 ** 20, `${arenaBytes} bytes`);
});

test('a channel multiplier does not repeat the input to a size far beyond the input and the output', async () => {
  const g = new Sketch('repeated');
  const channels = { c: 2, groups: 2, o: 2 ** 16 };
  const { arenaBytes } = await check(g, [convolution(g, [2 ** 16, 1], channels, [1, 1], { strides: [2 ** 16, 1] })]);
  assert.ok(arenaBytes < 2 ** 22, `${arenaBytes} bytes`);
});

test('a chain of 10,000 operators compiles without running out of stack', async () => {
  const g = new Sketch('chain');
  const x = g.leaf([3, 2]);
  const moves = [(y) => g.neg(y), (y) => g.transpose(y), (y) => g.reverse(y), (y) => g.max(y, y)];
  const y = listOf(10_000, (index) => moves[(index >> 1) % moves.length]).reduce((value, move) => move(value), x);
  const [{ data }] = await withCompiled(g, [y], {}, (compiled) => compiled.run());
  assert.deepEqual([...data], x.reference.values);
});

test('scaling the inputs of a product by a huge or a tiny power of two scales its result', async () => {
  const linear = {
    'one row by 4-bit weights': [[1, 64], (g) => quantizedWeights(g, 'uint4', 2, 32, 19)],
    'one row by 8-bit weights': [[1, 64], (g) => quantizedWeights(g, 'int8', 2, 32, 19)],
    "Strassen's": [[96, 256], (g) => weights(g, [256, 128], 256)],
  };
  for (const [name, [shape, drawWeights]] of Object.entries(linear)) {
    const g = new Sketch(name);
    const [x, b] = [g.leaf(shape), drawWeights(g)];
    const scaled = (factor) => g.div(g.matmul(g.mul(x, g.filled(factor)), b), g.filled(factor));
    await check(g, [scaled(2 ** 124), scaled(2 ** -115)]);
  }
});

test('an int8 product of the greatest depth and codes does not overflow', async () => {
  for (const depth of [2 ** 15, 2 ** 15 + 2 ** 10]) {
    const g = new Sketch(depth);
    const widest = (shape, constant) => {
      const codes = g.leaf(shape, { dataType: 'int8', constant, kind: () => -128n });
      return g.dequantizeLinear(codes, g.filled(1), g.filled(127, [], 'int8'));
    };
    await check(g, [g.matmul(widest([1, depth], false), widest([depth, 2], true))]);
  }
});
