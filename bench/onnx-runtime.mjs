// One call of an operator, as a model for ONNX Runtime Web's wasm back end.
import assert from 'node:assert/strict';
import proto from 'onnx-proto';
import * as ort from 'onnxruntime-web';
import { store } from '../build/replay.js';
import { NODES, ONNX_TYPES, Real } from './onnx-nodes.mjs';

const { ModelProto, AttributeProto } = proto.onnx;
const { AttributeType } = AttributeProto;

function attributeOf([name, value]) {
  if (value instanceof Real) return { name, type: AttributeType.FLOAT, f: value.value };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  return { name, type: AttributeType.INT, i: value };
}

const dataOf = (tensor) => store({ ...tensor, dataType: tensor.dataType.replace('bool', 'uint8') }).data;

function modelOf([opType, operands, attributes = {}], outputs) {
  const given = operands
    .slice(0, operands.findLastIndex(Boolean) + 1)
    .map((tensor, index) => tensor && { ...tensor, name: `x${index}` });
  const [constants, inputs] = [true, false].map((constant) => given.filter((tensor) => tensor?.constant === constant));
  const node = {
    opType,
    input: given.map((tensor) => tensor?.name ?? ''),
    // A recurrent node's first output is the whole sequence, which the cases do not ask for.
    output: 'hidden_size' in attributes ? ['', ...outputs] : outputs,
    attribute: Object.entries(attributes)
      .filter(([, value]) => value !== undefined)
      .map(attributeOf),
  };
  const graph = {
    name: opType,
    node: [node],
    initializer: constants.map((tensor) => ({
      name: tensor.name,
      dataType: ONNX_TYPES[tensor.dataType],
      dims: tensor.shape,
      rawData: new Uint8Array(dataOf(tensor).buffer),
    })),
    input: inputs.map(({ name, dataType, shape }) => ({
      name,
      type: { tensorType: { elemType: ONNX_TYPES[dataType], shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
    })),
    output: outputs.map((name) => ({ name })),
  };
  return { bytes: ModelProto.encode({ irVersion: 10, opsetImport: [{ version: 21 }], graph }).finish(), inputs };
}

/**
 * Gives `run` and `release`, or nothing where ONNX Runtime has no kernel for the data type.
 * @param call the arguments and options in one object, with listings for tensors
 * @param outputSizes our outputs' element counts, which its must match
 */
export async function openInOnnxRuntime(name, call, outputSizes, threads) {
  ort.env.wasm.numThreads = threads;
  const outputs = outputSizes.map((_, index) => `y${index}`);
  const { bytes, inputs } = modelOf(NODES[name](call), outputs);
  const session = await ort.InferenceSession.create(bytes, { logSeverityLevel: 4 }).catch((error) => {
    if (!/Could not find an implementation|Type Error/.test(error.message)) throw error;
  });
  if (!session) return undefined;

  const feeds = Object.fromEntries(
    inputs.map((tensor) => [tensor.name, new ort.Tensor(tensor.dataType, dataOf(tensor), tensor.shape)]),
  );
  const results = await session.run(feeds);
  assert.deepEqual(
    outputs.map((output) => results[output].size),
    outputSizes,
    `the ONNX node for ${name} does other work`,
  );
  return { run: () => session.run(feeds), release: () => session.release() };
}
