// Inputs that break naive kernels: very long sums, and the divisions on which WebAssembly traps.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isFloat, replay, valuesOf } from '../../build/replay.js';
import { graphOfCall } from '../support/call.mjs';
import { engines } from '../support/engines.mjs';
import { limits } from './check.mjs';
import { Plain, rangeOf } from './plain.mjs';

const LONG = 5_000_003;
const TENTH = Math.fround(0.1);

const filled = (shape, values, dataType = 'float32') => ({ dataType, shape, values });
const asInput = (value) => value?.dataType && value;

async function check(name, call, expected, ulps) {
  const testCase = {
    ...graphOfCall(name, call, asInput),
    expected: new Map([['output0', expected]]),
    tolerance: { metric: 'ULP', value: ulps },
  };
  assert.deepEqual((await replay(testCase, engines)).faults, []);
}

// Equal terms are the worst case: every addition rounds the same way. A running float32 sum ends a million ULP off.
const LONG_SUMS = {
  reduceSum: (n) => n * TENTH,
  reduceL1: (n) => n * TENTH,
  reduceMean: () => TENTH,
  reduceSumSquare: (n) => n * TENTH ** 2,
  reduceL2: (n) => Math.sqrt(n) * TENTH,
  reduceLogSum: (n) => Math.log(n * TENTH),
  reduceLogSumExp: (n) => Math.log(n) + TENTH,
};

/** About 1e-5 of the result. */
const LONG_SUM_ULPS = 128;

for (const [name, sumOf] of Object.entries(LONG_SUMS)) {
  test(`${name} stays accurate over millions of elements, along either axis`, async () => {
    await check(name, { input: filled([LONG], TENTH) }, filled([], sumOf(LONG)), LONG_SUM_ULPS);
    await check(
      name,
      { input: filled([2e6, 5], TENTH), options: { axes: [0] } },
      filled([5], sumOf(2e6)),
      LONG_SUM_ULPS,
    );
  });
}

test('cumulativeSum stays accurate over millions of elements', async () => {
  const sums = new Float32Array(LONG).map((_, index) => (index + 1) * TENTH);
  await check('cumulativeSum', { input: filled([LONG], TENTH), axis: 0 }, filled([LONG], sums), LONG_SUM_ULPS);
});

test('softmax stays accurate over millions of elements', async () => {
  const logits = new Float32Array(LONG).fill(-TENTH).fill(0, 0, 1);
  const total = 1 + (LONG - 1) * Math.exp(-TENTH);
  const shares = logits.map((x) => Math.exp(x) / total);
  await check('softmax', { input: filled([LONG], logits), axis: 0 }, filled([LONG], shares), LONG_SUM_ULPS);
});

test('a global average stays accurate over millions of pixels', async () => {
  for (const [layout, shape, pooled] of [
    ['nchw', [1, 2, 1500, 1501], [1, 2, 1, 1]],
    ['nhwc', [1, 1500, 1501, 2], [1, 1, 1, 2]],
  ]) {
    await check(
      'averagePool2d',
      { input: filled(shape, TENTH), options: { layout } },
      filled(pooled, TENTH),
      LONG_SUM_ULPS,
    );
  }
});

test('layerNormalization stays accurate on millions of elements far from zero', async () => {
  const signs = new Float32Array(4e6).map((_, index) => (index % 2 ? 1 : -1));
  const input = filled(
    [1, signs.length],
    signs.map((sign) => 1000 + sign),
  );
  await check('layerNormalization', { input, options: { epsilon: 0 } }, filled(input.shape, signs), LONG_SUM_ULPS);
});

test('a float16 sum goes on growing past 2048', async () => {
  await check('reduceSum', { input: filled([50_000], 1, 'float16') }, filled([], 50_000, 'float16'), 0);
});

for (const dataType of limits.div.a.dataTypes.filter((type) => !isFloat(type))) {
  test(`dividing ${dataType} by 0, or its lowest value by −1, does not trap or disturb other elements`, async () => {
    const [lowest, highest] = rangeOf(dataType);
    const repeat = (values) => new Plain(dataType, [9, values.length], Array(9).fill(values).flat()).toListing();
    const graph = graphOfCall(
      'div',
      { a: repeat([100n, lowest, highest, 0n, lowest]), b: repeat([7n, 0n, 0n, 0n, -1n]) },
      asInput,
    );
    for (const engine of engines) {
      const quotients = [...valuesOf((await engine.run(graph, graph.outputs)).get('output0'))];
      assert.deepEqual(quotients.filter((_, index) => index % 5 === 0).map(Number), Array(9).fill(14));
    }
  });
}
