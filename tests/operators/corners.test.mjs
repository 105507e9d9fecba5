// Shapes and options that choose a path of their own through a kernel, and that random calls seldom reach.
import { test } from 'node:test';
import { checkCall } from './check.mjs';
import { Draw } from './draw.mjs';
import { Plain, tabulate } from './plain.mjs';
import { OPERATORS } from './table/index.mjs';

const draw = new Draw('corners');
const ONE_OF_EACH_SIZE = ['uint8', 'float16', 'float32', 'int64'];
const POOLS = ['averagePool2d', 'l2Pool2d', 'maxPool2d'];

/** Against the operator's reference, unless the output is given. */
function check(name, call, output = undefined) {
  const { options, ...positional } = call;
  const flat = { ...positional, ...options };
  return checkCall({ name, call, flat, outputs: [output ?? OPERATORS[name].reference(flat)].flat() });
}

for (const dataType of ONE_OF_EACH_SIZE) {
  test(`${dataType} moves correctly with any short inner dimension`, async () => {
    for (let inner = 1; inner <= 19; inner++) {
      const input = draw.tensor(dataType, [3, 37, inner]);
      const tall = input.reshaped([3, inner, 37]);
      await check('transpose', { input, options: { permutation: [0, 2, 1] } });
      await check('transpose', { input, options: { permutation: [1, 0, 2] } });
      await check('transpose', { input: tall, options: { permutation: [0, 2, 1] } });
      await check('reverse', { input, options: { axes: [1] } });
      await check('reverse', { input, options: { axes: [2] } });
      await check('slice', { input, starts: [0, 0, 0], sizes: input.shape, options: { strides: [1, 2, 1] } });
      await check('slice', { input, starts: [0, 0, 0], sizes: input.shape, options: { strides: [1, 1, 3] } });
      await check('expand', { input: draw.tensor(dataType, [3, 37, 1]), newShape: input.shape });
      await check('tile', { input, repetitions: [1, 1, 2] });
      await check('concat', { inputs: [input, draw.tensor(dataType, [3, 37, 2])], axis: 2 });
      await check('pad', { input, beginningPadding: [0, 1, 5], endingPadding: [0, 0, 2], options: { mode: 'edge' } });
    }
  });
}

test('a transpose is right when rows are a power of two apart', async () => {
  for (const dataType of ONE_OF_EACH_SIZE) {
    for (const shape of [
      [133, 1024],
      [1024, 67],
    ]) {
      await check('transpose', { input: draw.tensor(dataType, shape), options: {} });
    }
  }
});

test('convTranspose2d takes fewer channels than groups, as if the rest were zeros', async () => {
  const [input, filter, bias] = [
    [
      [1, 1, 1, 2],
      [1, 2],
    ],
    [[1, 1, 1, 1], [3]],
    [[3], [10, 20, 30]],
  ].map((parts) => new Plain('float32', ...parts));
  const output = new Plain('float32', [1, 3, 1, 2], [13, 16, 20, 20, 30, 30]);
  await check('convTranspose2d', { input, filter, options: { groups: 3, bias } }, output);
});

test('where the indices of a scatter repeat, the last one wins', async () => {
  const indicesOf = (shape) => tabulate('int32', shape, () => BigInt(draw.integer(-50, 49)));
  for (const shape of [[600_000], [3000, 300]]) {
    const input = draw.tensor('float32', shape.with(0, 50));
    const updates = draw.tensor('float32', shape);
    await check('scatterElements', { input, indices: indicesOf(shape), updates, options: { axis: 0 } });
    await check('scatterND', { input, indices: indicesOf([shape[0], 1]), updates });
  }
});

test('a window may have a padding, a stride and a dilation near 2³²', async () => {
  const far = 2 ** 32 - 2;
  const input = new Plain('float32', [1, 1, 2, 2], [1, 2, 3, 4]);
  const outputOf = (...values) => new Plain('float32', [1, 1, 2, values.length / 2], values);
  for (const name of POOLS) {
    const pool = (options, output) => check(name, { input, options: { layout: 'nchw', ...options } }, output);
    await pool({ windowDimensions: [1, 2], dilations: [1, far], padding: [0, 0, far, 0] }, input);
    await pool({ windowDimensions: [1, 1], strides: [1, far] }, outputOf(1, 3));
    // A window that lies wholly in the padding gives zero.
    await pool({ windowDimensions: [1, 1], strides: [1, far], padding: [0, 0, far, far] }, outputOf(0, 1, 0, 0, 3, 0));
  }
});

test('pooling takes rows of any length, and windows of any shape', async () => {
  for (const name of POOLS) {
    const pool = (layout, shape, options) =>
      check(name, { input: draw.tensor('float32', shape), options: { layout, ...options } });
    await pool('nhwc', [1, 2, 3, 90_001], { windowDimensions: [2, 2], strides: [2, 2], padding: [0, 0, 1, 0] });
    await pool('nchw', [1, 1, 2, 270_001], { windowDimensions: [2, 3], strides: [1, 7], padding: [0, 0, 1, 1] });
    await pool('nchw', [2, 3, 40, 41], { windowDimensions: [13, 13], padding: [6, 6, 6, 6] });
    await pool('nchw', [2, 3, 40, 41], { windowDimensions: [40, 1] });
    await pool('nhwc', [2, 4, 5, 3], { windowDimensions: [9, 9], padding: [4, 4, 4, 4] });
  }
});

test('resampling takes rows and pixels of any length', async () => {
  for (const mode of ['nearest-neighbor', 'linear']) {
    const resample = (shape, axes, sizes) =>
      check('resample2d', { input: draw.tensor('float32', shape), options: { mode, axes, sizes } });
    await resample([1, 1, 2, 7001], [2, 3], [3, 10_007]);
    await resample([1, 2, 3, 11_001], [0, 1], [2, 3]);
    await resample([3, 5, 4, 7], [3, 1], [21, 10]);
  }
});
