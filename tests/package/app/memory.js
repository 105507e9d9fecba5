// Scenarios about memory and scale. Each needs a process of its own: node --expose-gc memory.js NAME
import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { MLGraphBuilder, ml } from 'webnn-wasm';
import { buildWith, runtimeInfo } from 'webnn-wasm/diagnostics';
import { loadOps } from 'webnn-wasm/ops';

const MIB = 1 << 20;
const floats = (...shape) => ({ dataType: 'float32', shape });
const tensorOf = (context, ...shape) => context.createTensor({ ...floats(...shape), readable: true, writable: true });

/** Builds a small network and runs it. Each object that it makes is added to `objects`. */
async function cycle(context, objects = []) {
  const keep = (object) => objects[objects.push(object) - 1];
  const builder = new MLGraphBuilder(context);
  const ones = (...shape) =>
    builder.constant(floats(...shape), new Float32Array(shape.reduce((a, b) => a * b)).fill(1));
  const features = builder.relu(builder.conv2d(builder.input('x', floats(1, 8, 6, 6)), builder.neg(ones(4, 8, 3, 3))));
  const graph = keep(await builder.build({ y: builder.matmul(builder.reshape(features, [1, 64]), ones(64, 2)) }));
  const [x, y] = [keep(await tensorOf(context, 1, 8, 6, 6)), keep(await tensorOf(context, 1, 2))];
  context.writeTensor(x, new Float32Array(288).fill(-1));
  context.dispatch(graph, { x }, { y });
  assert.deepEqual([...new Float32Array(await context.readTensor(y))], [72 * 64, 72 * 64]);
  return objects;
}

/** Builds a graph whose compiling, folding and packing each need more memory than describing it did. */
async function buildHungry(context) {
  const builder = new MLGraphBuilder(context);
  const weights = builder.neg(builder.expand(builder.constant('float32', 1), [128, 128]));
  let y = builder.matmul(builder.input('x', floats(64, 128)), weights);
  for (let count = 0; count < 30; count++) y = builder.softmax(builder.reverse(y), count % 2);
  await builder.build({ y });
}

/** Refuses a shared memory whose maximum is larger, as a phone does. */
function limitMemory(pages) {
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(Memory, [descriptor]) {
      if (descriptor.maximum > pages) throw new RangeError('could not allocate memory');
      return new Memory(descriptor);
    },
  });
}

/** Takes all the memory that is left, in blocks of `bytes`. */
function exhaust(ops, bytes) {
  const blocks = [];
  assert.throws(
    () => {
      for (;;) blocks.push(ops.alloc(bytes, 'uint8'));
    },
    { name: 'UnknownError' },
  );
  return blocks;
}

const scenarios = {
  async destroyed() {
    const context = await ml.createContext();
    const after = async (cycles) => {
      for (let count = 0; count < cycles; count++) for (const object of await cycle(context)) object.destroy();
      gc();
      await delay(20);
      gc();
      return { ...(await runtimeInfo()), script: process.memoryUsage().heapUsed };
    };
    const [early, late] = [await after(1000), await after(9000)];
    assert.ok(late.heapBytes <= early.heapBytes + 1024, `${early.heapBytes} bytes became ${late.heapBytes}`);
    assert.equal(late.memoryBytes, early.memoryBytes);
    assert.ok(late.script < early.script + 4 * MIB, `${early.script} bytes of script became ${late.script}`);
  },

  async dropped() {
    const kept = await ml.createContext();
    for (const object of await cycle(kept)) object.destroy();
    const { heapBytes: before } = await runtimeInfo();
    const litter = async () => {
      const context = await ml.createContext();
      const objects = await cycle(context);
      context.lost.then(() => objects);
      await cycle(kept);
      new MLGraphBuilder(kept).constant(floats(1000), new Float32Array(1000));
      await kept.createConstantTensor(floats(1000), new Float32Array(1000));
    };
    for (let count = 0; count < 200; count++) await litter();
    for (let collections = 0; (await runtimeInfo()).heapBytes > before + 1024; collections++) {
      assert.ok(collections < 50, `${before} bytes became ${(await runtimeInfo()).heapBytes}`);
      gc();
      await delay(10);
    }
    await cycle(kept);
  },

  async high() {
    const [context, ops] = [await ml.createContext(), await loadOps()];
    // A graph's arena takes up addresses, but no pages are touched until it runs.
    const ballast = [];
    while ((await runtimeInfo()).heapBytes < 2 ** 31) {
      const builder = new MLGraphBuilder(context);
      const wide = builder.expand(builder.input('x', floats(1)), [150 * MIB]);
      ballast.push(await buildWith(builder, { y: builder.reduceSum(wide) }, { disable: 'all' }));
    }
    while (ops.alloc(64).byteOffset < 2 ** 31);
    const x = ops.alloc(MIB).fill(3);
    assert.ok(x.byteOffset > 2 ** 31);
    assert.ok(ops.neg(x, { out: x }).every((value) => value === -3));
    assert.ok(ops.mul(x, new Float32Array(MIB).fill(2)).every((value) => value === -6));
    assert.deepEqual(ops.reduceMax(x), Float32Array.of(-3));
    assert.deepEqual(ops.abs(x.subarray(0, 2)), Float32Array.of(3, 3));
    const matrix = { data: x.subarray(0, 256 * 256), shape: [256, 256] };
    assert.ok(ops.matmul(matrix, matrix).data.every((value) => value === 9 * 256));
    await cycle(context);
    for (const graph of ballast) graph.destroy();
  },

  /** Gives memory back a little at a time, so that each allocation on the way to a result gets its turn to fail. */
  async exhausted() {
    limitMemory(512);
    const [context, ops] = [await ml.createContext(), await loadOps()];
    const witness = await tensorOf(context, 1000);
    context.writeTensor(witness, new Float32Array(1000).fill(5));
    await assert.rejects(tensorOf(context, 8 * MIB), { name: 'UnknownError' });

    const ballast = exhaust(ops, 64);
    const failures = new Set();
    for (let successes = 0; successes < 10; ) {
      const scratchContext = await ml.createContext();
      try {
        await cycle(scratchContext);
        await buildHungry(scratchContext);
        assert.deepEqual(ops.reduceSum(new Float32Array(2000 + successes).fill(1)), Float32Array.of(2000 + successes));
        assert.equal(scratchContext.opSupportLimits().input.rankRange.max, 8);
        successes++;
      } catch (error) {
        assert.ok(error instanceof DOMException && /Out of memory/.test(error.message), error);
        failures.add(error.name);
      }
      scratchContext.destroy();
      ops.free(ballast.pop());
    }
    assert.deepEqual([...failures].sort(), ['OperationError', 'UnknownError']);
    assert.ok(new Float32Array(await context.readTensor(witness)).every((value) => value === 5));
  },

  async refused() {
    const { Memory } = WebAssembly;
    limitMemory(0);
    await assert.rejects(ml.createContext(), { name: 'NotSupportedError', message: /shared memory was refused/ });
    WebAssembly.Memory = Memory;
    limitMemory(5000);
    await cycle(await ml.createContext());
  },

  async chain() {
    const context = await ml.createContext();
    const builder = new MLGraphBuilder(context);
    const one = builder.constant('float32', 1);
    const links = [
      (x) => builder.add(x, one),
      (x) => builder.transpose(x),
      (x) => builder.abs(x),
      (x) => builder.reverse(x),
    ];
    let output = builder.input('x', floats(2, 2));
    for (let link = 0; link < 100_000; link++) output = links[link % links.length](output);
    const graph = await builder.build({ y: output });
    const [x, y] = [await tensorOf(context, 2, 2), await tensorOf(context, 2, 2)];
    context.writeTensor(x, Float32Array.of(0, 1, 2, 3));
    context.dispatch(graph, { x }, { y });
    assert.deepEqual([...new Float32Array(await context.readTensor(y))], [25_000, 25_001, 25_002, 25_003]);
    context.destroy();
  },
};

await scenarios[process.argv[2]]();
