// MLGraphBuilder: names, constants, building, and the parts of the spec that are newer than its web-platform-tests.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MLGraphBuilder } from '../support/product.mjs';
import { evaluate, floats, invalidState, open, read, tensorFor, typeError, unary } from './helpers.mjs';

const { NaN: NAN, POSITIVE_INFINITY: INFINITY } = Number;

test('an input needs a new name and a valid descriptor', async () => {
  const { builder } = await open();
  assert.throws(() => builder.input('', floats(1)), typeError(/empty/));
  for (const shape of [[0], new Array(9).fill(1), [2 ** 29], [2 ** 31, 2 ** 31, 4]]) {
    assert.throws(() => builder.input('x', floats(...shape)), typeError(/^input "x": /));
  }
  builder.input('x', floats(1));
  assert.throws(() => builder.input('x', floats(1)), typeError(/already/));
});

test('a graph takes only the inputs that its outputs reach, and an operand can be several outputs', async () => {
  const { context, builder } = await open();
  const [a, unused, b] = ['a', 'unused', 'b'].map((name) => builder.input(name, floats(1)));
  builder.neg(unused);
  const difference = builder.sub(b, a);
  const graph = await builder.build({ first: difference, second: difference });
  const [ta, tb, first, second, extra] = await Promise.all(Array.from({ length: 5 }, () => tensorFor(context, a)));
  context.writeTensor(ta, Float32Array.of(1));
  context.writeTensor(tb, Float32Array.of(10));
  const surplus = { a: ta, b: tb, unused: extra };
  assert.throws(() => context.dispatch(graph, surplus, { first, second }), typeError(/no input "unused"/));
  context.dispatch(graph, { b: tb, a: ta }, { second, first });
  assert.deepEqual([await read(context, first), await read(context, second)], [[9], [9]]);
});

test('a refused build leaves the builder usable, and a builder builds once', async () => {
  const { builder } = await open();
  const x = builder.input('x', floats(1));
  const y = builder.neg(x);
  const other = (await open()).builder;
  const refused = [{}, { '': y }, { x }, { c: builder.constant('float32', 1) }, { y: other.neg(other.input('x', x)) }];
  for (const outputs of refused) await assert.rejects(builder.build(outputs), typeError(/^build: /));
  const building = builder.build({ y });
  await assert.rejects(builder.build({ y }), invalidState);
  assert.throws(() => builder.neg(x), invalidState);
  await building;
});

test('a constant is copied from a buffer that fits it', async () => {
  const source = Float32Array.of(9, 1, 2, 9);
  const values = await evaluate((builder) => {
    assert.throws(() => builder.constant(floats(3), source), typeError(/takes 12 bytes, but the buffer has 16/));
    assert.throws(() => builder.constant(floats(4), new Int32Array(4)), typeError(/Int32Array.* cannot hold float32/));
    assert.throws(() => builder.constant(floats(2), [1, 2]), typeError(/must be an ArrayBuffer/));
    assert.throws(() => builder.constant(floats(2)), TypeError);
    const constant = builder.constant(floats(2), source.subarray(1, 3));
    source.fill(0);
    return builder.identity(constant);
  });
  assert.deepEqual(values, [1, 2]);
});

test('a constant tensor serves several graphs, which outlive it', async () => {
  const { context } = await open();
  const weights = await context.createConstantTensor(floats(2), Float32Array.of(2, 3));
  assert.deepEqual([weights.constant, weights.readable, weights.writable], [true, false, false]);
  const graphs = [];
  for (const name of ['mul', 'add'])
    graphs.push(await unary((b, x) => b[name](x, b.constant(weights)), floats(2), context));
  weights.destroy();
  await tensorFor(context, floats(2));

  const results = [];
  for (const { x, y, dispatch } of graphs) {
    context.writeTensor(x, Float32Array.of(10, 10));
    dispatch();
    results.push(...(await read(context, y)));
  }
  assert.deepEqual(results, [20, 30, 12, 13]);
});

test('a constant tensor is only for constant(), in its own context, while it lives', async () => {
  const { context, graph, y } = await unary((b, x) => b.neg(x));
  await assert.rejects(context.createConstantTensor(floats(2), new Float32Array(3)), TypeError);
  const weights = await context.createConstantTensor(floats(2), new Float32Array(2));
  assert.throws(() => context.dispatch(graph, { x: weights }, { y }), typeError(/constant/));
  assert.throws(() => context.writeTensor(weights, new Float32Array(2)), TypeError);
  await assert.rejects(context.readTensor(weights), TypeError);

  const [builder, foreign] = [new MLGraphBuilder(context), (await open()).builder];
  assert.throws(() => builder.constant(y), typeError(/createConstantTensor/));
  assert.throws(() => foreign.constant(weights), typeError(/another context/));
  const dependent = builder.neg(builder.neg(builder.constant(weights)));
  weights.destroy();
  assert.throws(() => builder.constant(weights), typeError(/destroyed/));
  await assert.rejects(builder.build({ dependent }), typeError(/destroyed/));
  await builder.build({ independent: builder.neg(builder.constant('float32', 1)) });
});

test('input past the limits on size and count is refused, and the builder goes on', async () => {
  const { builder } = await open();
  const x = builder.input('x', floats(8193));
  assert.throws(() => builder.concat(new Array(8193).fill(x), 0), typeError(/^concat: .*8192/));
  assert.throws(() => builder.split(x, 8193), typeError(/^split: .*8192/));
  assert.throws(() => builder.tile(x, [2 ** 32 - 1]), typeError(/^tile: /));
  const [sequence, weight] = [builder.input('s', floats(2 ** 28, 1, 1)), builder.input('w', floats(1, 3, 1))];
  assert.throws(() => builder.gru(sequence, weight, weight, 2 ** 28, 1), typeError(/^gru: /));
  await builder.build({ y: builder.concat(builder.split(x, 3), 0) });
});

test('isNaN, isInfinite and roundEven', async () => {
  const special = [NAN, INFINITY, -INFINITY, 3e38, 0];
  assert.deepEqual(await evaluate((b, of) => b.isNaN(of(...special)), Uint8Array), [1, 0, 0, 0, 0]);
  assert.deepEqual(await evaluate((b, of) => b.isInfinite(of(...special)), Uint8Array), [0, 1, 1, 0, 0]);
  assert.deepEqual(await evaluate((b, of) => b.roundEven(of(0.5, 1.5, 2.5, -0.5, -2.6))), [0, 2, 2, -0, -3]);
});

test('pooling rounds by outputShapeRounding, and ignores roundingType', async () => {
  const { builder } = await open();
  const x = builder.input('x', floats(1, 1, 5, 5));
  const shapeWith = (options) => builder.maxPool2d(x, { windowDimensions: [2, 2], strides: [2, 2], ...options }).shape;
  assert.deepEqual(shapeWith({ outputShapeRounding: 'ceil' }), [1, 1, 3, 3]);
  assert.deepEqual(shapeWith({ roundingType: 'ceil' }), [1, 1, 2, 2]);
});

test('the bounds of clamp may be infinite or NaN', async () => {
  assert.deepEqual(await evaluate((b, of) => b.clamp(of(-5, 5), { minValue: -INFINITY, maxValue: 1 })), [-5, 1]);
  assert.deepEqual(await evaluate((b, of) => b.clamp(of(-5, 5), { minValue: 0, maxValue: NAN })), [0, 5]);
});

test('a scalar can be padded, but nothing in the symmetric mode', async () => {
  assert.deepEqual(await evaluate((b) => b.pad(b.constant('float32', 7), [], [])), [7]);
  const { builder } = await open();
  const x = builder.input('x', floats(3));
  assert.throws(() => builder.pad(x, [1], [1], { mode: 'symmetric' }), typeError(/mode must be one of/));
});

test('softmax needs its axis', async () => {
  const { builder } = await open();
  assert.throws(() => builder.softmax(builder.input('x', floats(2, 3))), typeError(/needs 2 arguments/));
});

test('gelu goes by the exact error function', async () => {
  const [actual] = await evaluate((b, of) => b.gelu(of(-3)));
  const expected = -0.004049694094890287;
  assert.ok(Math.abs(actual / expected - 1) < 1e-6, `${actual}`);
});
