import assert from 'node:assert/strict';
import { test } from 'node:test';
import { configure, diagnostics, settings } from '../support/product.mjs';
import { floats, identityMatrix, invalidState, lengthy, open, typeError } from './helpers.mjs';

const { buildWith, describe, optimisations, profile, runtimeInfo } = diagnostics;

test('configure checks its settings, and refuses a change once the engine is loaded', async () => {
  for (const bad of [{ threads: 0 }, { threads: 1.5 }, { simd: 'avx' }, 4])
    assert.throws(() => configure(bad), TypeError);
  const { simd, threads, heapBytes, memoryBytes } = await runtimeInfo();
  assert.equal(simd, settings.simd === 'auto' ? simd : settings.simd);
  assert.equal(threads, settings.threads ?? threads);
  assert.ok(heapBytes < memoryBytes);
  configure(settings);
  assert.throws(() => configure({ threads: 99 }), invalidState);
});

test('optimisations can be turned off, and a graph described', async () => {
  const build = async (options) => {
    const { builder } = await open();
    const x = builder.input('x', floats(8, 8));
    return buildWith(builder, { y: builder.relu(builder.add(builder.matmul(x, x), x)) }, options);
  };
  const [fused, plain] = [describe(await build()), describe(await build({ disable: 'all', dump: true }))];
  assert.ok(fused.steps.length < plain.steps.length);
  assert.equal(fused.dump, undefined);
  assert.match(plain.dump, /\w/);
  assert.deepEqual(describe(await build({ disable: await optimisations() })).steps, plain.steps);
  await assert.rejects(build({ disable: ['everything'] }), typeError(/disable must be one of/));
});

test('a profile runs the graph, and reports each step', async () => {
  const { context, graph, x, y } = await lengthy(64, 3);
  context.writeTensor(x, identityMatrix(64));
  const { steps, table, trace } = await profile(context, graph, { x }, { y }, { runs: 2 });
  assert.deepEqual(new Float32Array(await context.readTensor(y)), identityMatrix(64));
  assert.deepEqual(
    steps.map(({ ms, gflops, ...step }) => step),
    describe(graph).steps,
  );
  assert.ok(steps.every(({ ms, gflops }) => ms >= 0 && gflops >= 0));
  assert.equal(table().split('\n').length, steps.length + 2);
  assert.deepEqual(
    trace().traceEvents.map(({ name }) => name),
    steps.map(({ name }) => name),
  );

  await assert.rejects(profile(context, graph, {}, { y }), typeError(/missing/));
  graph.destroy();
  assert.throws(() => describe(graph), invalidState);
});
