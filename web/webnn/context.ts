// ML and MLContext.

import type { TypedArray } from '../core/arrays.js';
import type { Descriptor } from '../core/descriptor.js';
import { loadCore } from '../core/loader.js';
import { MLContextOptions, MLOperandDescriptor, MLTensorDescriptor } from '../generated/tables.js';
import type * as webnn from '../generated/webnn.js';
import { dictionary, requireArguments } from '../idl/convert.js';
import { notSupported } from '../idl/errors.js';
import { illegalConstructor, PlatformInterface, promising } from '../idl/interface.js';
import { type BufferSource, fitBuffer, toBufferSource } from './buffer-source.js';
import { Dispatch, graphs } from './graph.js';
import { type MLTensor, Tensor, toTensor, type Usage } from './tensor.js';
import { Timeline } from './timeline.js';

/** The promise is kept off the timeline, which outlives the context and must not hold the caller's callbacks. */
interface Context {
  readonly timeline: Timeline;
  readonly lost: Promise<webnn.MLContextLostInfo>;
  readonly announceLoss: (info: webnn.MLContextLostInfo) => void;
}

const CONSTANT: Usage = { readable: false, writable: false, constant: true };

export const toDescriptor = dictionary<Descriptor>(MLOperandDescriptor);
const toTensorDescriptor = dictionary<Descriptor & Omit<Usage, 'constant'>>(MLTensorDescriptor);
const toContextOptions = dictionary(MLContextOptions);

function* createZeroed(timeline: Timeline, descriptor: Descriptor, usage: Usage, byteLength: number) {
  const tensor = new Tensor(timeline, descriptor, usage, byteLength);
  yield* tensor.clear();
  return tensor.expose();
}

function* handOver(tensor: Tensor): Generator<void, MLTensor> {
  yield;
  return tensor.expose();
}

/** Checks a read or a write, and returns the caller's buffer, if there is one, as a typed array. */
function checkAccess(
  method: string,
  timeline: Timeline,
  tensor: Tensor,
  permission: keyof Usage,
  buffer: BufferSource | undefined,
): TypedArray | undefined {
  tensor.checkUsableOn(timeline, method);
  if (!tensor.usage[permission]) throw new TypeError(`${method}: the tensor was not created with ${permission}: true`);
  return buffer && fitBuffer(buffer, tensor, tensor.block.byteLength, method);
}

export class MLContext implements webnn.MLContext {
  constructor() {
    illegalConstructor();
  }

  dispatch(graph: unknown, inputs: unknown, outputs: unknown) {
    const timeline = toTimeline(this);
    const state = graphs.unwrap(graph, 'dispatch: graph');
    timeline.submit(new Dispatch(state, state.addressesOf(timeline, inputs, outputs)));
  }

  createTensor(descriptor: unknown) {
    return promising(() => {
      const timeline = toTimeline(this);
      const { readable, writable, ...rest } = toTensorDescriptor(descriptor, 'createTensor: descriptor');
      timeline.checkNotLost('createTensor');
      const byteLength = timeline.core.measure(rest, 'createTensor');
      return timeline.perform(createZeroed(timeline, rest, { readable, writable, constant: false }, byteLength));
    });
  }

  createExportableTensor(descriptor: unknown, gpuDevice: unknown) {
    return promising<never>(() => {
      toTimeline(this);
      requireArguments('createExportableTensor', gpuDevice === undefined ? 1 : 2, 2);
      toTensorDescriptor(descriptor, 'createExportableTensor: descriptor');
      throw notSupported('createExportableTensor: a CPU context shares no memory with the GPU');
    });
  }

  createConstantTensor(descriptor: unknown, inputData: unknown) {
    return promising(() => {
      const timeline = toTimeline(this);
      const converted = toDescriptor(descriptor, 'createConstantTensor: descriptor');
      const buffer = toBufferSource(inputData, 'createConstantTensor: inputData');
      timeline.checkNotLost('createConstantTensor');
      const byteLength = timeline.core.measure(converted, 'createConstantTensor');
      const source = fitBuffer(buffer, converted, byteLength, 'createConstantTensor');
      const tensor = new Tensor(timeline, converted, CONSTANT, byteLength);
      tensor.block.write(source);
      return timeline.perform(handOver(tensor));
    });
  }

  readTensor(tensor: unknown): Promise<ArrayBuffer>;
  readTensor(tensor: unknown, outputData: unknown): Promise<void>;
  readTensor(tensor: unknown, ...rest: unknown[]): Promise<unknown> {
    return promising(() => {
      const timeline = toTimeline(this);
      const state = toTensor(tensor, 'readTensor: tensor');
      const buffer = rest.length > 0 ? toBufferSource(rest[0], 'readTensor: outputData') : undefined;
      return state.read(checkAccess('readTensor', timeline, state, 'readable', buffer));
    });
  }

  writeTensor(tensor: unknown, inputData: unknown) {
    const timeline = toTimeline(this);
    const state = toTensor(tensor, 'writeTensor: tensor');
    const buffer = toBufferSource(inputData, 'writeTensor: inputData');
    state.write(checkAccess('writeTensor', timeline, state, 'writable', buffer) as TypedArray);
  }

  exportToGPU(tensor: unknown): never {
    toTimeline(this);
    toTensor(tensor, 'exportToGPU: tensor');
    throw new TypeError('exportToGPU: the tensor is not exportable');
  }

  opSupportLimits(): webnn.MLOpSupportLimits {
    const { core } = toTimeline(this);
    return core.read(core.bindings.limits());
  }

  destroy() {
    const { timeline, announceLoss } = contexts.unwrap(this);
    announceLoss({ message: 'destroy() was called on the context.' });
    timeline.lose();
  }

  get accelerated() {
    toTimeline(this);
    return false;
  }

  get lost() {
    return promising(() => contexts.unwrap(this).lost);
  }
}

export const contexts = new PlatformInterface<Context, MLContext>('MLContext', MLContext);

export const toTimeline = (value: unknown, where?: string): Timeline => contexts.unwrap(value, where).timeline;

async function createContext(): Promise<MLContext> {
  const timeline = new Timeline(await loadCore());
  let announceLoss!: Context['announceLoss'];
  const lost = new Promise<webnn.MLContextLostInfo>((resolve) => {
    announceLoss = resolve;
  });
  return contexts.wrap({ timeline, lost, announceLoss });
}

export class ML implements webnn.ML {
  constructor() {
    illegalConstructor();
  }

  /** A GPUDevice passes as options with no members, and gets a CPU context too. */
  createContext(options: unknown = {}) {
    return promising(() => {
      entryPoints.unwrap(this);
      toContextOptions(options, 'createContext: options');
      return createContext();
    });
  }
}

const entryPoints = new PlatformInterface<true, ML>('ML', ML);

export const ml = entryPoints.wrap(true);
