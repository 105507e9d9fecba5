// The work of every test application: a product large enough for threads, through the globals, and a direct call.
import 'webnn-wasm/polyfill';
import { configure } from 'webnn-wasm';
import { runtimeInfo } from 'webnn-wasm/diagnostics';
import { loadOps } from 'webnn-wasm/ops';

const SIZE = 256;

export async function compute(settings = {}) {
  configure({ threads: 2, ...settings });
  const context = await navigator.ml.createContext();
  const builder = new MLGraphBuilder(context);
  const descriptor = { dataType: 'float32', shape: [SIZE, SIZE] };
  const input = builder.input('x', descriptor);
  const graph = await builder.build({ y: builder.matmul(input, input) });
  const x = await context.createTensor({ ...descriptor, writable: true });
  const y = await context.createTensor({ ...descriptor, readable: true });
  const { threads } = await runtimeInfo();

  context.writeTensor(x, new Float32Array(SIZE * SIZE).fill(2));
  context.dispatch(graph, { x }, { y });
  const negated = (await loadOps()).neg(new Float32Array(await context.readTensor(y)));
  return { correct: MLGraph.name === 'MLGraph' && negated.every((value) => value === -4 * SIZE), threads };
}
