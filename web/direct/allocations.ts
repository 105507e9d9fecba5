// The arrays that callers keep in the core's memory, where operators use them with no copy.
import { ARRAY_KINDS, bytesOf, lengthFor, type TypedArray } from '../core/arrays.js';
import type { Core } from '../core/core.js';
import { MLOperandDataType } from '../generated/tables.js';
import { mismatch } from '../idl/convert.js';

export class Allocations {
  readonly #core: Core;
  /** The address of each array given out, or 0 once it is freed. */
  readonly #addresses = new WeakMap<object, number>();
  /** The memory has a new buffer object each time that it grows, and all of them stay views of it. */
  readonly #buffers = new WeakSet<ArrayBufferLike>();

  constructor(core: Core) {
    this.#core = core;
  }

  alloc(count: unknown, type: unknown = 'float32'): TypedArray {
    if (!Number.isSafeInteger(count) || (count as number) < 0) throw mismatch('alloc: count', 'a whole number', count);
    const dataType = MLOperandDataType(type, 'alloc: dataType');
    const kind = ARRAY_KINDS[dataType];
    const byteLength = lengthFor(dataType, count as number) * kind.BYTES_PER_ELEMENT;
    const address = this.#core.allocate(byteLength);
    const array = this.#core.view(kind, address, byteLength);
    bytesOf(array).fill(0);
    this.#addresses.set(array, address);
    this.#buffers.add(array.buffer);
    return array;
  }

  free(array: unknown): void {
    const address = this.#addresses.get(array as object);
    if (address === undefined) throw mismatch('free: the argument', 'an array that alloc() returned', array);
    this.checkNotFreed(array as TypedArray, 'free: the array');
    this.#addresses.set(array as object, 0);
    this.#core.bindings.release(address);
  }

  checkNotFreed(array: TypedArray, where: string): void {
    if (this.#addresses.get(array) === 0) throw new TypeError(`${where} is already freed`);
  }

  /** Whether the array lies in the core's memory, with its `byteOffset` as its address. */
  holds(array: TypedArray): boolean {
    return this.#buffers.has(array.buffer);
  }
}
