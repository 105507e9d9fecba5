// Times one case: its limit, each way into the package, and ONNX Runtime Web.
import {
  buildGraph,
  elementCount,
  isBig,
  isFloat,
  race,
  repeated,
  store,
  storedResult,
  withOperands,
} from '../build/replay.js';
import { graphOfCall, withOutputs } from '../tests/support/call.mjs';
import { openInOnnxRuntime } from './onnx-runtime.mjs';
import { Blank } from './shapes.mjs';

const awaited = (call) => async (count) => {
  for (let i = 0; i < count; i++) await call();
};

function filled({ dataType, shape, range, constant }, random) {
  const reals = new Float32Array(elementCount(shape)).map(() => random.real(...range));
  // Rounding to float32 can reach the range's end, which is no valid index.
  const values = isFloat(dataType) ? reals : reals.map((real) => Math.min(Math.floor(real), range[1] - 1));
  return { dataType, shape, constant, values: isBig(dataType) ? BigInt64Array.from(values, BigInt) : values };
}

const total = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** Calls on operands and results that live in wasm memory. */
function openDirect(ops, { inputs, operators: [{ name, args }] }) {
  const views = [];
  const resident = ({ dataType, shape, data }) => {
    const view = ops.alloc(elementCount(shape), dataType);
    new Uint8Array(view.buffer, view.byteOffset).set(new Uint8Array(data.buffer));
    views.push(view);
    return { dataType, shape, data: view };
  };
  const operands = new Map([...inputs].map(([key, input]) => [key, resident(store(input))]));
  const given = withOperands(args, (key) => operands.get(key));
  const first = ops[name](...given);
  const results = [first].flat().map(storedResult).map(resident);
  given.at(-1).out = Array.isArray(first) ? results : results[0];
  return { results, call: () => ops[name](...given), release: () => views.map((view) => ops.free(view)) };
}

async function openWebNN(webnn, context, graph) {
  const { inputs, outputs, descriptors, ...built } = await buildGraph(webnn, context, graph, graph.outputs);
  const writes = Object.entries(inputs).map(([name, tensor]) => ({ tensor, data: store(graph.inputs.get(name)).data }));
  const reads = [...descriptors].map(([name, { dataType, shape }]) => ({
    tensor: outputs[name],
    data: store({ dataType, shape, values: isBig(dataType) ? 0n : 0 }).data,
  }));
  // The timeline is in order, so reading any tensor waits for the dispatches before it.
  const marker = await context.createTensor({ dataType: 'uint8', shape: [], readable: true });
  return {
    async dispatches(count) {
      for (let i = 0; i < count; i++) context.dispatch(built.graph, inputs, outputs);
      await context.readTensor(marker);
    },
    roundTrip() {
      for (const { tensor, data } of writes) context.writeTensor(tensor, data);
      context.dispatch(built.graph, inputs, outputs);
      let last;
      for (const { tensor, data } of reads) last = context.readTensor(tensor, data);
      return last;
    },
    release: () => [built, marker].map((object) => object.destroy()),
  };
}

/** A copy reads and writes its bytes, so it is half as long as a call's traffic, or as long as its longer side. */
function copyFor(inputs, results, picks) {
  const [read, written] = [inputs.map(store), results].map((tensors) => tensors.map(({ data }) => data.byteLength));
  const length = picks
    ? total(written)
    : Math.max(...read, total(written), Math.ceil(total([...read, ...written]) / 2));
  const [source, target] = [new Uint8Array(length).fill(1), new Uint8Array(length)];
  return () => target.set(source);
}

/** Times in milliseconds. `peer` is undefined where ONNX Runtime has no such kernel. */
export async function measure({ webnn, context, ops, peak, threads }, { name, draw, flops, picks }, shapes) {
  const { options = {}, ...positional } = draw(shapes);
  const toInput = (value) => value instanceof Blank && filled(value, shapes);
  const withOneOutput = graphOfCall(name, { ...positional, options }, toInput);
  const direct = openDirect(ops, withOneOutput);
  const graph = withOutputs(withOneOutput, direct.results.length);
  const throughWebNN = await openWebNN(webnn, context, graph);

  const args = withOperands(graph.operators[0].args, (key) => graph.inputs.get(key));
  const call = {
    ...Object.fromEntries(Object.keys(positional).map((key, index) => [key, args[index]])),
    ...args.at(-1),
  };
  const outputSizes = direct.results.map(({ shape }) => elementCount(shape));
  const onnx = await openInOnnxRuntime(name, call, outputSizes, threads);

  const inputs = [...graph.inputs.values()];
  const work = flops?.(call, outputSizes[0]);
  const atLimit = work ? () => peak(work) : copyFor(inputs, direct.results, picks);
  const contenders = [
    repeated(atLimit),
    throughWebNN.dispatches,
    repeated(direct.call),
    awaited(throughWebNN.roundTrip),
  ];
  const [limit, dispatch, directCall, roundTrip, peer] = await race(
    onnx ? [...contenders, awaited(onnx.run)] : contenders,
    { rounds: 6, roundMs: 2 },
  );
  for (const opened of [direct, throughWebNN, onnx]) await opened?.release();
  return {
    shape: inputs[0].shape,
    hasWeights: inputs.some(({ constant }) => constant),
    flops: work,
    limit,
    dispatch,
    direct: directCall,
    roundTrip,
    peer,
  };
}
