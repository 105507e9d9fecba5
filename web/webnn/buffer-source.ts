// The buffers that callers give for a tensor's data.

import { kindHolds, kindOf, type TypedArray } from '../core/arrays.js';
import { type Descriptor, showDescriptor } from '../core/descriptor.js';
import { mismatch, show } from '../idl/convert.js';

export type BufferSource = ArrayBufferLike | ArrayBufferView;

/** A DataView can be made of any buffer, from any realm, unless it is detached. */
function isBuffer(value: unknown): value is ArrayBufferLike {
  try {
    return Boolean(new DataView(value as ArrayBuffer));
  } catch {
    return value instanceof ArrayBuffer;
  }
}

/** WebIDL's `AllowSharedBufferSource`. */
export function toBufferSource(value: unknown, where: string): BufferSource {
  const buffer = ArrayBuffer.isView(value) ? value.buffer : isBuffer(value) ? value : undefined;
  if (!buffer) throw mismatch(where, 'an ArrayBuffer or a typed array', value);
  if ('resizable' in buffer ? buffer.resizable : buffer.growable) throw new TypeError(`${where} must not be resizable`);
  return value as BufferSource;
}

/** Checks that `source` fits a tensor, and returns it as a typed array. Arrays of bytes fit any data type. */
export function fitBuffer(
  source: BufferSource,
  descriptor: Descriptor,
  byteLength: number,
  method: string,
): TypedArray {
  if (source.byteLength !== byteLength) {
    const actual = source.byteLength || '0 (is it detached?)';
    throw new TypeError(
      `${method}: ${showDescriptor(descriptor)} takes ${byteLength} bytes, but the buffer has ${actual}`,
    );
  }
  if (!ArrayBuffer.isView(source)) return new Uint8Array(source);
  const kind = kindOf(source);
  if (kindHolds(kind, descriptor.dataType) || kind === Uint8Array || kind === Int8Array) return source as TypedArray;
  throw new TypeError(`${method}: ${show(source)} cannot hold ${descriptor.dataType} data`);
}
