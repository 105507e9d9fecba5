// Our memory as ONNX Runtime opens and releases sessions, in Node. It never destroys their graphs, so only the garbage
// collector can give the memory back.
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import v8 from 'node:v8';
import vm from 'node:vm';
import { importPackage } from '../../scripts/lib/package.mjs';
import { inRoot } from '../../scripts/lib/project.mjs';
import { denseModel } from './dense-model.mjs';

const ONNX_RUNTIME = pathToFileURL(inRoot('examples/node_modules/onnxruntime-web/dist/ort.webgpu.bundle.min.mjs'));
const WIDTH = 512;

/** The size of the WebAssembly memory after 20 sessions and after 200. Each has 1 MB of weights, and runs once. */
export async function memoryOverSessions() {
  v8.setFlagsFromString('--expose-gc');
  const collectGarbage = vm.runInNewContext('gc');
  const { webnn, diagnostics } = await importPackage();
  webnn.install();
  const ort = await import(ONNX_RUNTIME);
  ort.env.wasm.numThreads = 1;
  const model = denseModel(WIDTH);

  async function memoryAfter(sessions) {
    for (let i = 0; i < sessions; i++) {
      const session = await ort.InferenceSession.create(model, { executionProviders: ['webnn'] });
      await session.run({ x: new ort.Tensor(new Float32Array(WIDTH), [1, WIDTH]) });
      const { heapBytes } = await diagnostics.runtimeInfo();
      if (heapBytes < 4 * WIDTH ** 2) throw new Error("The session's weights did not come to WebNN.");
      await session.release();
      collectGarbage();
      await setImmediate();
    }
    return (await diagnostics.runtimeInfo()).memoryBytes;
  }

  const [early, late] = [await memoryAfter(20), await memoryAfter(180)];
  return { early, late, holds: late <= 1.1 * early };
}
