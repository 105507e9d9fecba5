// Typed arrays: which kind holds which data type, and how to copy one quickly.

import type { MLOperandDataType } from '../generated/webnn.js';
import { outOfMemory } from '../idl/errors.js';

/** The part of a typed array that does not depend on its element type. */
export interface TypedArray extends ArrayBufferView {
  readonly length: number;
  readonly BYTES_PER_ELEMENT: number;
  set(source: never): void;
  subarray(begin: number, end: number): TypedArray;
}

export interface ArrayKind {
  new (length: number): TypedArray;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): TypedArray;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
}

/** The kind of array for each data type. The 4-bit types are packed, two to a byte. */
export const ARRAY_KINDS: Record<MLOperandDataType, ArrayKind> = {
  float32: Float32Array,
  float16: globalThis.Float16Array ?? Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int4: Uint8Array,
  uint4: Uint8Array,
};

const KINDS_BY_NAME = new Map<string | undefined, ArrayKind>(
  [...Object.values(ARRAY_KINDS), Uint16Array].map((kind) => [kind.name, kind]),
);

const intrinsicName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)
  ?.get as (this: unknown) => string | undefined;

/** The kind of a typed array from any realm, if a tensor's data can be of that kind. */
export const kindOf = (value: unknown): ArrayKind | undefined => KINDS_BY_NAME.get(intrinsicName.call(value));

export const isPacked = (dataType: MLOperandDataType) => dataType === 'int4' || dataType === 'uint4';

/** The length of the array that holds `count` values. */
export const lengthFor = (dataType: MLOperandDataType, count: number) =>
  isPacked(dataType) ? Math.ceil(count / 2) : count;

/** Whether arrays of this kind hold values of the data type. */
export const kindHolds = (kind: ArrayKind | undefined, dataType: MLOperandDataType): boolean =>
  kind === ARRAY_KINDS[dataType] ||
  (kind === Uint16Array && dataType === 'float16') ||
  (kind === Int8Array && dataType === 'int4');

export const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** An array outside the core's memory. */
export function newArray(Kind: ArrayKind, length: number): TypedArray {
  try {
    return new Kind(length);
  } catch {
    throw outOfMemory(`an array of ${length * Kind.BYTES_PER_ELEMENT} bytes`);
  }
}

/** A copy that later changes to `array` do not reach. */
export function snapshot(Kind: ArrayKind, array: TypedArray): TypedArray {
  const saved = newArray(Kind, array.byteLength / Kind.BYTES_PER_ELEMENT);
  bytesOf(saved).set(bytesOf(array));
  return saved;
}

const WORD_BYTES = 8;
const RELAY_BYTES = 16384;
const MIN_RELAYED_BYTES = 1024;
let relay: Uint8Array | undefined;

/**
 * Copies between arrays of one kind and length that do not overlap. To or from shared memory, V8 goes byte by byte
 * unless both lie alike within a word. Such a copy is relayed through an ordinary buffer, which can shift at full speed.
 */
export function copy(target: TypedArray, source: TypedArray, byteLength: number): void {
  if (byteLength < MIN_RELAYED_BYTES || (target.byteOffset - source.byteOffset) % WORD_BYTES === 0) {
    target.set(source as never);
    return;
  }
  relay ??= new Uint8Array(RELAY_BYTES + WORD_BYTES);
  const [to, from] = [bytesOf(target), bytesOf(source)];
  const shift = (source.buffer instanceof ArrayBuffer ? to : from).byteOffset % WORD_BYTES;
  for (let start = 0; start < byteLength; start += RELAY_BYTES) {
    const piece = from.subarray(start, start + RELAY_BYTES);
    relay.set(piece, shift);
    to.set(relay.subarray(shift, shift + piece.length), start);
  }
}
