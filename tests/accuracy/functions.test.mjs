// Each function's stated bound, on a sample of all floats. `npm run accuracy` tries every one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { functions } from '../../build/replay.js';
import { loadOps, MLGraphBuilder, ml } from '../support/product.mjs';
import { BOUNDS } from './bounds.mjs';
import { BATCH, describeWorst, Meter, pow, ulpsBetween } from './measure.mjs';

const ops = await loadOps();

const bitsOf = (x) => new Uint32Array(Float32Array.of(x).buffer)[0];
const bothSigns = (values) => values.flatMap((x) => [x, -x]);

const SPECIAL = [NaN, ...bothSigns([0, 2 ** -149, 1e-40, 2 ** -126, 0.5, 1, 2, 3, 3.4028234e38, Infinity])];

/** Where a method changes, a result leaves the normal range, or an angle is nearest a multiple of π/2. */
const BORDERS = bothSigns([
  ...[2 ** -126, Math.LN2 / 4, Math.LN2 / 2, Math.SQRT1_2, 1, Math.SQRT2, Math.PI / 2, 3, Math.PI, 3.93, 9, 14.4, 64],
  ...[87.3365, 88.7228, 103.972, 110, 252.898209, 2 ** 20, 2 ** 23, 16367173 * 2 ** 72],
]);

function tryRange(meter, first, last, batches) {
  const step = Math.floor((last - first) / (batches * BATCH)) | 1;
  for (let batch = 0; batch < batches; batch++) meter.tryBits(first + batch * BATCH * step, step);
}

for (const [name, bound] of Object.entries(BOUNDS)) {
  test(`${name} is within ${bound} ULP`, () => {
    const meter = new Meter(ops, name);
    meter.tryValues([...SPECIAL, ...BORDERS]);
    tryRange(meter, 0, 2 ** 32, 16);
    for (const sign of [1, -1]) tryRange(meter, bitsOf(sign / 64), bitsOf(sign * 128), 8);
    for (const border of BORDERS) meter.tryBits(bitsOf(border) - BATCH / 2, 1);
    assert.ok(meter.worst.ulps <= bound, `${meter.worst.ulps} ULP: ${name}${describeWorst(meter.worst)}`);
  });
}

test('x · sigmoid(x), which graphs fuse, is within 4 ULP, also where sigmoid(x) alone is subnormal', async () => {
  const inputs = Float32Array.of(...SPECIAL, ...BORDERS);
  const x = new Float32Array(400_000).map((_, index) => inputs[index] ?? 120 * Math.sin(index) ** 3);
  const descriptor = { dataType: 'float32', shape: [x.length] };
  const context = await ml.createContext();
  const builder = new MLGraphBuilder(context);
  const operand = builder.input('x', descriptor);
  const graph = await builder.build({ y: builder.mul(operand, builder.sigmoid(operand)) });
  const input = await context.createTensor({ ...descriptor, writable: true });
  const output = await context.createTensor({ ...descriptor, readable: true });
  context.writeTensor(input, x);
  context.dispatch(graph, { x: input }, { y: output });
  for (const [index, actual] of new Float32Array(await context.readTensor(output)).entries()) {
    const exact = x[index] * functions.sigmoid(x[index]);
    if (ulpsBetween(actual, exact) > 4) assert.fail(`${x[index]} gave ${actual} for ${exact}`);
  }
});

test('a result does not depend on its neighbours, some of which take a slower path', () => {
  const ordinary = new Float32Array(4096).map((_, index) => 120 * Math.sin(index) ** 3);
  for (const name of ['exp', 'log', 'sigmoid', 'sin', 'cos', 'tan']) {
    const alone = ops[name](ordinary);
    for (const odd of [...SPECIAL, -100, 1e10]) {
      const isKept = (_, index) => index % 4 !== 1;
      const mixed = ops[name](ordinary.map((x, index) => (isKept(x, index) ? x : odd)));
      assert.deepEqual([...mixed.filter(isKept)], [...alone.filter(isKept)], `${name} beside ${odd}`);
    }
  }
});

test('sigmoid, tanh, erf, sin and cos never exceed 1 in size', () => {
  const near = (centre, width) => new Float32Array(100_000).map((_, index) => centre + width * (index / 50_000 - 1));
  const inputs = {
    sigmoid: near(20, 10),
    tanh: near(9, 3),
    erf: near(4, 1),
    sin: near(Math.PI / 2, 0.01),
    cos: near(0, 0.01),
  };
  for (const [name, x] of Object.entries(inputs)) {
    assert.equal(
      ops[name](x).reduce((a, b) => Math.max(a, b)),
      1,
      name,
    );
  }
});

test('pow keeps its bound at special values, whether the exponent is a scalar or not', () => {
  const bases = Float32Array.from([...SPECIAL, ...BORDERS]);
  for (const y of Float32Array.from([...SPECIAL, 2.5, 2 ** 24 - 1, 2 ** 24])) {
    for (const exponent of [Float32Array.of(y), bases.map(() => y)]) {
      for (const [index, actual] of ops.pow(bases, exponent).entries()) {
        const exact = pow(bases[index], y);
        assert.ok(ulpsBetween(actual, exact) <= BOUNDS.pow, `pow(${bases[index]}, ${y}) gave ${actual} for ${exact}`);
      }
    }
  }
});
