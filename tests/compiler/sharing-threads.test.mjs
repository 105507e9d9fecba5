// Contexts and the direct API share one pool of threads, and may leave it at any moment.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { store } from '../../build/replay.js';
import { invalidState } from '../api/helpers.mjs';
import { listOf } from '../operators/plain.mjs';

process.env.WEBNN_THREADS ??= '3';
const { diagnostics, loadOps, ml } = await import('../support/product.mjs');
const { convolutionalNetwork, transformer } = await import('./networks.mjs');
const { compile, withCompiled } = await import('./run.mjs');
const { Sketch, seeds } = await import('./sketch.mjs');

const ops = await loadOps();
// This waits for the workers.
await diagnostics.runtimeInfo();

/** A network, and what it gives when nothing else runs. */
async function undisturbed(draw) {
  const g = new Sketch(draw.name);
  const outputs = [draw(g)];
  return {
    expected: await withCompiled(g, outputs, {}, (compiled) => compiled.run()),
    compileIn: (context) => compile(g, outputs, { context }),
  };
}

const networks = [await undisturbed((g) => convolutionalNetwork(g, 'nchw')), await undisturbed(transformer)];

/** Enough dispatches that the context must stop for the event loop on the way. */
function runRepeatedly(compiled, count = 40) {
  for (let left = count; left > 1; left--) compiled.dispatch();
  return compiled.run();
}

test('two contexts and the direct API take turns', async () => {
  const matrix = store(new Sketch('direct').leaf([150, 150]).reference.toListing());
  const square = ops.matmul(matrix, matrix);
  const contexts = await Promise.all(networks.map(() => ml.createContext()));
  const compiled = await Promise.all(networks.map((network, index) => network.compileIn(contexts[index])));
  for (const _ of seeds(2)) {
    const results = Promise.all(compiled.map((each) => runRepeatedly(each)));
    do assert.deepEqual(ops.matmul(matrix, matrix), square);
    while (!(await Promise.race([results, setImmediate()])));
    assert.deepEqual(
      await results,
      networks.map(({ expected }) => expected),
    );
  }
  for (const context of contexts) context.destroy();
});

test('a context that is destroyed in mid-run frees its memory, leaves it alone, and lets another finish', async () => {
  const [doomed, surviving] = networks;
  const survivor = await surviving.compileIn();
  const { heapBytes } = await diagnostics.runtimeInfo();
  for (const turns of seeds(6).keys()) {
    const context = await ml.createContext();
    const refused = assert.rejects(runRepeatedly(await doomed.compileIn(context), 2000), invalidState);
    const results = runRepeatedly(survivor, 10);
    for (let left = turns % 4; left > 0; left--) await setImmediate();
    context.destroy();

    const reused = listOf(16, () => ops.alloc(2 ** 14).fill(1));
    await refused;
    assert.deepEqual(await results, surviving.expected);
    assert.ok(reused.every((block) => block.every((x) => x === 1)));
    for (const block of reused) ops.free(block);
  }
  assert.ok((await diagnostics.runtimeInfo()).heapBytes <= heapBytes + 2 ** 14);
  survivor.destroy();
});
