// The order of a context's work, whatever a caller does meanwhile, and its sharing of the thread.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnostics } from '../support/product.mjs';
import {
  detach,
  floats,
  identityMatrix,
  increment,
  invalidState,
  lengthy,
  negate,
  open,
  read,
  tensorFor,
  typeError,
  unary,
} from './helpers.mjs';

/** More arithmetic than any test run could wait for. */
async function startEndlessWork() {
  const job = await lengthy(512, 100);
  for (let count = 0; count < 10_000; count++) job.dispatch();
  return job;
}

const nextTask = () => new Promise(setImmediate);

test('each read sees the writes and dispatches before it, and none after', async () => {
  const { context, x, y, dispatch } = await unary(negate, floats(1));
  const source = new Float32Array(1);
  const reads = [];
  for (let value = 1; value <= 100; value++) {
    source[0] = value;
    context.writeTensor(x, source);
    dispatch();
    reads.push(read(context, y), read(context, x));
  }
  const expected = Array.from({ length: 100 }, (_, index) => [-index - 1, index + 1]);
  assert.deepEqual((await Promise.all(reads)).flat(), expected.flat());
});

test('a read does not touch its buffer within the call', async () => {
  const { context, x } = await unary(negate);
  const target = Float32Array.of(5, 5);
  const reading = context.readTensor(x, target);
  assert.deepEqual([...target], [5, 5]);
  await reading;
  assert.deepEqual([...target], [0, 0]);
});

test('thousands of dispatches can be queued with no await', async () => {
  const { context, graph, x, y } = await unary(increment);
  for (let count = 0; count < 10_000; count++) {
    context.dispatch(graph, { x }, { y });
    context.dispatch(graph, { x: y }, { y: x });
  }
  assert.deepEqual(await read(context, x), [20_000, 20_000]);
});

test('a source may be changed or detached right after the call, behind running work too', async () => {
  const { context, x, y, dispatch } = await lengthy();
  for (const spoil of [(source) => source.fill(Number.NaN), (source) => detach(source.buffer)]) {
    dispatch();
    const source = identityMatrix(256);
    context.writeTensor(x, source);
    spoil(source);
    dispatch();
    assert.deepEqual(new Float32Array(await context.readTensor(y)), identityMatrix(256));
    context.writeTensor(x, new Float32Array(256 * 256));
  }
});

test('a read into a buffer that is then detached rejects, and the next one works', async () => {
  const { context, x } = await unary(negate);
  const target = new Float32Array(2);
  const [first, second] = [context.readTensor(x, target), read(context, x)];
  detach(target.buffer);
  await assert.rejects(first, typeError(/detached/));
  assert.deepEqual(await second, [0, 0]);
});

test('a graph and an input destroyed in mid-flight still serve the dispatches before', async () => {
  const { context, graph, x, y, dispatch } = await lengthy();
  context.writeTensor(x, identityMatrix(256));
  dispatch();
  dispatch();
  graph.destroy();
  x.destroy();
  const [result] = await Promise.all([context.readTensor(y), tensorFor(context, x)]);
  assert.deepEqual(new Float32Array(result), identityMatrix(256));
});

test('destroying a tensor rejects its reads at once', async () => {
  const { context, y } = await startEndlessWork();
  const reads = [context.readTensor(y), context.readTensor(y, new Float32Array(512 * 512))];
  y.destroy();
  for (const reading of reads) await assert.rejects(reading, invalidState);
  context.destroy();
});

test('destroying a context stops its work, rejects all that waits, and frees its memory', async () => {
  const heapBytes = async () => (await diagnostics.runtimeInfo()).heapBytes;
  const before = await heapBytes();
  const { context, y } = await startEndlessWork();
  await nextTask();
  const waiting = [context.readTensor(y), context.createTensor(floats(1)), unary(negate, floats(1), context)];
  context.writeTensor(y, new Float32Array(512 * 512));
  context.destroy();
  await Promise.all(waiting.map((promise) => assert.rejects(promise, invalidState)));
  assert.ok((await heapBytes()) < before + 65536);
});

test('other tasks and other contexts get their turn during long work', async () => {
  const busy = [await startEndlessWork(), await startEndlessWork()];
  await nextTask();
  const { context, x, y, dispatch } = await unary(negate);
  context.writeTensor(x, Float32Array.of(1, 2));
  dispatch();
  assert.deepEqual(await read(context, y), [-1, -2]);
  for (const job of busy) job.context.destroy();
});

test('an endless loop of small dispatches and reads lets timers fire', async () => {
  const { context, y, dispatch } = await unary(negate);
  let ticks = 0;
  const timer = setInterval(() => ticks++, 1);
  while (ticks < 3) {
    dispatch();
    await context.readTensor(y);
  }
  clearInterval(timer);
  assert.ok(ticks >= 3);
});

test('many contexts work at once, each on its own data', async () => {
  const results = await Promise.all(
    Array.from({ length: 200 }, async (_, value) => {
      const { context, x, y, dispatch } = await unary(increment, floats(1));
      context.writeTensor(x, Float32Array.of(value));
      dispatch();
      if (value % 2 === 0) return (await read(context, y))[0];
      context.destroy();
      return value + 1;
    }),
  );
  assert.deepEqual(
    results,
    Array.from({ length: 200 }, (_, value) => value + 1),
  );
});

test('any text is a name', async () => {
  for (const name of ['__proto__', 'constructor', '"\\', 'a\0b', '\ud800', '😀', '0', 'x'.repeat(1 << 20)]) {
    const { context, builder } = await open();
    const graph = await builder.build({ [name]: builder.neg(builder.input(name, floats(1)), { label: name }) });
    const [x, y] = await Promise.all([tensorFor(context, floats(1)), tensorFor(context, floats(1))]);
    context.writeTensor(x, Float32Array.of(1));
    context.dispatch(graph, { [name]: x }, { [name.toWellFormed()]: y });
    assert.deepEqual(await read(context, y), [-1]);
  }
});

test("a getter's exception comes through as it is, and nothing is added", async () => {
  const { builder } = await open();
  const failure = new RangeError('mine');
  const throwing = (name) => Object.defineProperty({}, name, { enumerable: true, get: () => assert.fail(failure) });
  const isFailure = (error) => error === failure;
  assert.throws(() => builder.input('x', throwing('dataType')), isFailure);
  const x = builder.input('x', floats(1));
  assert.throws(() => builder.elu(x, throwing('alpha')), isFailure);
  await assert.rejects(builder.build(throwing('y')), isFailure);
  await builder.build({ y: builder.elu(x) });
});

test('a context can be destroyed as one of its promises settles', async (t) => {
  const { context, y, dispatch } = await unary(negate);
  const prototype = Object.getPrototypeOf(y);
  Object.defineProperty(prototype, 'then', { configurable: true, get: () => context.destroy() });
  t.after(() => Reflect.deleteProperty(prototype, 'then'));
  const created = context.createTensor(floats(1));
  dispatch();
  await assert.rejects(context.readTensor(y), invalidState);
  await created;
});

test('a getter that re-enters is over before anything is checked', async () => {
  const reentering = (name, effect, value) =>
    Object.defineProperty({}, name, { enumerable: true, get: () => [effect(), value][1] });
  const { context, graph, x, y } = await unary(negate);
  const destroyingInput = reentering('y', () => x.destroy(), y);
  assert.throws(() => context.dispatch(graph, { x }, destroyingInput), typeError(/destroyed/));
  const destroyingContext = reentering('y', () => context.destroy(), y);
  assert.throws(() => context.dispatch(graph, { x }, destroyingContext), invalidState);

  const { builder } = await open();
  const input = builder.input('x', floats(1));
  const inner = builder.elu(
    input,
    reentering('alpha', () => builder.neg(input), 2),
  );
  assert.throws(
    () =>
      builder.elu(
        inner,
        reentering('alpha', () => builder.build({ inner }), 2),
      ),
    invalidState,
  );
});
