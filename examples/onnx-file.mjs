// Runs an ONNX file in Node, through ONNX Runtime Web, on inputs of ones.
// Usage: node onnx-file.mjs FILE [DIMENSION=SIZE…]
import 'webnn-wasm/polyfill';
import { readFile } from 'node:fs/promises';
import * as ort from 'onnxruntime-web/webgpu';

const RUNS = 10;

const ONES = {
  bool: (length) => new Uint8Array(length).fill(1),
  uint8: (length) => new Uint8Array(length).fill(1),
  int32: (length) => new Int32Array(length).fill(1),
  int64: (length) => new BigInt64Array(length).fill(1n),
  float32: (length) => new Float32Array(length).fill(1),
};

function onesFor({ name, type, shape }) {
  const free = shape.filter((size) => typeof size !== 'number');
  if (free.length > 0) throw new Error(`Give the sizes of "${name}": ${free.map((size) => `${size}=N`).join(' ')}`);
  if (!(type in ONES)) throw new Error(`"${name}" is ${type}; this example fills ${Object.keys(ONES).join(', ')}.`);
  return new ort.Tensor(type, ONES[type](shape.reduce((a, b) => a * b, 1)), shape);
}

function parseSize(argument) {
  const [, name, size] = /^(.+)=([1-9]\d*)$/.exec(argument) ?? [];
  if (!name) throw new Error(`"${argument}" is not DIMENSION=SIZE.`);
  return [name, Number(size)];
}

async function run(file, ...sizes) {
  if (!file) throw new Error('Usage: node onnx-file.mjs FILE [DIMENSION=SIZE…]');
  const session = await ort.InferenceSession.create(await readFile(file), {
    executionProviders: ['webnn'],
    // WebNN's shapes are static. ONNX Runtime keeps every node with a free dimension for itself.
    freeDimensionOverrides: Object.fromEntries(sizes.map(parseSize)),
  });
  const feeds = Object.fromEntries(session.inputMetadata.map((input) => [input.name, onesFor(input)]));
  for (const [name, { type, dims, data }] of Object.entries(await session.run(feeds))) {
    console.log(`${name}: ${type} [${dims.join(', ')}], starting ${data.slice(0, 4).join(', ')}`);
  }

  const start = performance.now();
  for (let i = 0; i < RUNS; i++) await session.run(feeds);
  console.log(`A run takes ${((performance.now() - start) / RUNS).toFixed(2)} ms.`);
  await session.release();
}

// WebNN does the work, so ONNX Runtime needs no threads of its own.
ort.env.wasm.numThreads = 1;
await run(...process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
