// Compiles only if the package's types are right.
import 'webnn-wasm/polyfill';
import { type MLGraphBuilder as Builder, type MLContext as Context, configure, ml } from 'webnn-wasm';
import { describe } from 'webnn-wasm/diagnostics';
import { loadOps, type Tensor } from 'webnn-wasm/ops';

configure({ threads: 2, simd: 'plain', wasmUrl: new URL('/wasm/', 'http://localhost') });
const context: Context & MLContext = await (navigator.ml ?? ml).createContext({ powerPreference: 'low-power' });
const builder: Builder = new MLGraphBuilder(context);
const x: MLOperand = builder.input('x', { dataType: 'int4', shape: [2, 2] });
const [half] = builder.split(builder.conv2d(x, x, { inputLayout: 'nhwc', bias: x, strides: x.shape }), 2);
export const steps: number = describe(await builder.build({ half: half ?? x })).steps.length;
export const rank: number = context.opSupportLimits().gru.output0.rankRange.max;
export const bytes: ArrayBuffer = await context.readTensor(await context.createTensor(x));
// @ts-expect-error: there is no such layout
builder.conv2d(x, x, { inputLayout: 'chwn' });
// @ts-expect-error: only the API makes tensors
new MLTensor();

const ops = await loadOps();
const floats: Float32Array = ops.leakyRelu(ops.alloc(4), { alpha: 0.1, out: new Float32Array(4) });
const matrix: Tensor<Float32Array> = ops.gemm({ data: floats, shape: [2, 2] }, floats, { c: floats });
export const mask: Uint8Array = ops.greater(matrix, floats).data;
export const chosen: Float32Array = ops.where(mask, floats, floats);
export const wide: BigInt64Array[] = [ops.cast(floats, 'int64'), ops.argMax(floats, 0, { outputDataType: 'int64' })];
export const parts: Int32Array[] = ops.split(ops.argMin(floats, 0), 1);
// @ts-expect-error: a plain array is no tensor
ops.tanh([1, 2]);
// @ts-expect-error: tanh has no such option
ops.tanh(floats, { alpha: 1 });
