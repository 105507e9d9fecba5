// What the compiler promises about a graph's steps and its memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { elementCount } from '../../build/replay.js';
import { listOf } from '../operators/plain.mjs';
import { inLayout } from './layers.mjs';
import { convolution, convolutionalNetwork, transformer, weights } from './networks.mjs';
import { dequantized } from './quantized-layers.mjs';
import { check, withCompiled } from './run.mjs';
import { Sketch } from './sketch.mjs';

async function described(draw, compile = (g, outputs) => withCompiled(g, outputs, {}, (compiled) => compiled)) {
  const g = new Sketch('promises');
  return { g, ...(await compile(g, [draw(g)])) };
}

const stepsOf = async (draw) => (await described(draw, check)).steps;
const algorithms = (steps) => steps.map((name) => name.split(' + ')[0]);

test('a network has the same steps in NCHW as in NHWC, but for a transpose at each end', async () => {
  const first = await stepsOf((g) => convolutionalNetwork(g, 'nchw'));
  const { steps: last } = await described((g) => convolutionalNetwork(g, 'nhwc'));
  assert.deepEqual(first, ['copy', ...last, 'copy']);
});

test('a transformer layer is its norms, its products and one attention', async () => {
  const expected = 'normalize matmul matmul matmul attention matmul normalize matmul matmul'.split(' ');
  assert.deepEqual(algorithms(await stepsOf(transformer)), expected);
});

test('a chain of element-wise operators is one step, and none after a product', async () => {
  const chain = (g, x) => g.tanh(g.mul(g.relu(g.add(x, g.constant([9]))), g.sub(x, g.leaf([7, 1]))));
  assert.deepEqual(algorithms(await stepsOf((g) => chain(g, g.leaf([7, 9])))), ['map']);
  assert.deepEqual(algorithms(await stepsOf((g) => chain(g, g.matmul(g.leaf([7, 5]), g.constant([5, 9]))))), [
    'matmul',
  ]);
});

test('concats and reshapes copy nothing', async () => {
  const steps = await stepsOf((g) => {
    const x = g.reshape(g.leaf([6, 5, 16]), [1, 6, 5, 16]);
    const branches = g.concat([convolution(g, 'nhwc', x, 7, 1), convolution(g, 'nhwc', x, 9, 3)], 3);
    return g.reshape(g.concat([g.neg(x), branches], 3), [30, 32]);
  });
  assert.deepEqual(algorithms(steps), ['pointwise conv', 'direct conv', 'map']);
});

test('constant subgraphs and unused operators leave no step', async () => {
  const steps = await stepsOf((g) => {
    const x = g.leaf([4, 4]);
    g.exp(x);
    return g.add(x, g.transpose(g.softmax(g.matmul(g.constant([4, 3]), g.constant([3, 4])), 1)));
  });
  assert.deepEqual(steps, ['map + Add']);
});

const bytesOf = ({ dataType, shape }) => (elementCount(shape) * dataType.replace(/\D+/, '')) / 8;
const total = (tensors) => tensors.reduce((sum, tensor) => sum + bytesOf(tensor), 0);
const constantBytes = (g) => total([...g.inputs.values()].filter(({ constant }) => constant));

/** The most bytes of operators' results that are alive at once, were they run one by one as written. */
function peakActivations({ operators, values }) {
  const lastUses = new Map(
    operators.flatMap(({ args }, time) => (JSON.stringify(args).match(/v\d+/g) ?? []).map((name) => [name, time])),
  );
  const aliveAt = (time) =>
    operators
      .slice(0, time + 1)
      .flatMap(({ outputs: [name] }, born) => (born === time || lastUses.get(name) >= time ? values.get(name) : []));
  return Math.max(...listOf(operators.length, (time) => total(aliveAt(time))));
}

const NETWORKS = {
  'a convolutional network': (g) => convolutionalNetwork(g, 'nchw'),
  'a transformer': transformer,
  'a funnel of 3×3 convolutions': (g) =>
    [32, 64, 64, 130].reduce(
      (x, channels) => convolution(g, 'nchw', convolution(g, 'nchw', x, channels, 3), channels, 1, { stride: 2 }),
      g.leaf(inLayout('nchw', { n: 1, h: 90, w: 90, c: 3 })),
    ),
  'a network that uses its weights many times': (g) => {
    const shared = weights(g, [96, 96], 96);
    return listOf(8, () => shared).reduce((x, each) => g.tanh(g.matmul(x, each)), g.leaf([4, 96]));
  },
};

for (const [name, draw] of Object.entries(NETWORKS)) {
  test(`${name} holds at most 1.25 times its weights and its peak of activations`, async () => {
    const { g, weightBytes, arenaBytes } = await described(draw);
    const allowed = 1.25 * (constantBytes(g) + peakActivations(g));
    assert.ok(weightBytes + arenaBytes <= allowed, `${weightBytes} + ${arenaBytes} bytes, ${allowed} allowed`);
  });
}

for (const dataType of ['uint4', 'int8']) {
  test(`${dataType} weights and tables stay packed`, async () => {
    const { g, weightBytes, arenaBytes } = await described((g) => {
      const matrix = () =>
        g.reshape(dequantized(g, dataType, [200, 8, 32], [200, 8, 1], { magnitude: 0.25 }), [200, 256]);
      const rows = g.gather(matrix(), g.leaf([2], { dataType: 'int32', kind: [7n, 199n] }), { axis: 0 });
      return g.matmul(rows, g.transpose(matrix()));
    }, check);
    assert.ok(weightBytes + arenaBytes <= 1.3 * constantBytes(g), `${weightBytes} + ${arenaBytes} bytes`);
  });
}
