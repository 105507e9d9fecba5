// MLTensor, and the timeline's work on one: creating, writing and reading it.

import { newArray, snapshot, type TypedArray } from '../core/arrays.js';
import { Block } from '../core/block.js';
import type { Descriptor } from '../core/descriptor.js';
import type * as webnn from '../generated/webnn.js';
import { invalidState } from '../idl/errors.js';
import { illegalConstructor, PlatformInterface } from '../idl/interface.js';
import type { Task, Timeline } from './timeline.js';

/** As much as can be filled or copied in a few milliseconds, when its pages are touched for the first time. */
const PIECE_BYTES = 4 << 20;

export interface Usage {
  readonly readable: boolean;
  readonly writable: boolean;
  readonly constant: boolean;
}

export class Tensor implements Descriptor {
  readonly timeline: Timeline;
  readonly dataType: webnn.MLOperandDataType;
  readonly shape: readonly number[];
  readonly usage: Usage;
  readonly block: Block;
  /** The reads that have not settled, oldest first. */
  readonly reads: Read[] = [];
  #isDestroyed = false;

  constructor(timeline: Timeline, { dataType, shape }: Descriptor, usage: Usage, byteLength: number) {
    this.timeline = timeline;
    this.dataType = dataType;
    this.shape = shape;
    this.usage = usage;
    this.block = timeline.own(new Block(timeline.core, byteLength));
  }

  get isDestroyed(): boolean {
    return this.#isDestroyed || this.timeline.isLost;
  }

  /** Checks that the tensor is alive, and of the context with this timeline. */
  checkUsableOn(timeline: Timeline, method: string): void {
    if (this.timeline !== timeline) throw new TypeError(`${method}: the tensor belongs to another context`);
    if (this.isDestroyed) throw new TypeError(`${method}: the tensor is destroyed`);
  }

  *clear(): Generator<void> {
    const bytes = this.block.view(Uint8Array) as Uint8Array;
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      bytes.fill(0, start, start + PIECE_BYTES);
      yield;
    }
  }

  write(source: TypedArray): void {
    if (this.timeline.isIdle) {
      this.block.write(source);
      return;
    }
    const pieces = copyInPieces(this.block.view(Uint8Array), snapshot(Uint8Array, source));
    this.timeline.enqueue({ advance: () => pieces.next().done === true });
  }

  /** Promises a new buffer with the tensor's data, or fills `target` and promises nothing. */
  read(target: TypedArray | undefined): Promise<ArrayBuffer | undefined> {
    return new Promise((resolve, reject) => {
      const read = new Read(this, target, resolve, reject);
      this.reads.push(read);
      this.timeline.enqueue(read);
    });
  }

  destroy(): void {
    if (this.isDestroyed) return;
    this.#isDestroyed = true;
    for (const read of this.reads.splice(0)) read.cancel(invalidState('readTensor: the tensor is destroyed'));
    this.timeline.retire(this.block);
  }

  expose(): MLTensor {
    const tensor = tensors.wrap({ tensor: this, shape: Object.freeze([...this.shape]) });
    this.timeline.retireWith(tensor, this.block);
    return tensor;
  }
}

function* copyInPieces(target: TypedArray, source: TypedArray): Generator<void> {
  for (let start = 0; start < source.length; start += PIECE_BYTES) {
    if (start > 0) yield;
    target.subarray(start, start + PIECE_BYTES).set(source.subarray(start, start + PIECE_BYTES) as never);
  }
}

class Read implements Task {
  readonly #tensor: Tensor;
  readonly #target: TypedArray | undefined;
  readonly #resolve: (result: ArrayBuffer | undefined) => void;
  readonly cancel: (reason: unknown) => void;
  #result: Uint8Array<ArrayBuffer> | undefined;
  #pieces: Generator<void> | undefined;

  constructor(
    tensor: Tensor,
    target: TypedArray | undefined,
    resolve: (result: ArrayBuffer | undefined) => void,
    reject: (reason: unknown) => void,
  ) {
    this.#tensor = tensor;
    this.#target = target;
    this.#resolve = resolve;
    this.cancel = reject;
  }

  advance(): boolean {
    if (this.#tensor.isDestroyed) return true;
    try {
      if (!this.#copy()) return false;
      this.#resolve(this.#result?.buffer);
    } catch (error) {
      this.cancel(error);
    }
    this.#tensor.reads.shift();
    return true;
  }

  /** A caller's buffer is filled in one go, as it must never be seen half done. A new one is filled in pieces. */
  #copy(): boolean {
    const { block } = this.#tensor;
    if (this.#target) {
      if (this.#target.length === 0) throw new TypeError('readTensor: the buffer was detached');
      block.readInto(this.#target);
      return true;
    }
    this.#result ??= newArray(Uint8Array, block.byteLength) as Uint8Array<ArrayBuffer>;
    if (block.byteLength <= PIECE_BYTES) {
      block.readInto(this.#result);
      return true;
    }
    this.#pieces ??= copyInPieces(this.#result, block.view(Uint8Array));
    return this.#pieces.next().done === true;
  }
}

export class MLTensor implements webnn.MLTensor {
  constructor() {
    illegalConstructor();
  }

  get dataType() {
    return toTensor(this).dataType;
  }

  get shape() {
    return tensors.unwrap(this).shape;
  }

  get readable() {
    return toTensor(this).usage.readable;
  }

  get writable() {
    return toTensor(this).usage.writable;
  }

  get constant() {
    return toTensor(this).usage.constant;
  }

  destroy() {
    toTensor(this).destroy();
  }
}

/** Callers get a frozen copy of the shape, since engines read frozen arrays more slowly. */
const tensors = new PlatformInterface<{ tensor: Tensor; shape: readonly number[] }, MLTensor>('MLTensor', MLTensor);

export const toTensor = (value: unknown, where?: string): Tensor => tensors.unwrap(value, where).tensor;
