// Tensors as callers give them: `{ data, shape, dataType? }`, or a bare typed array.

import { ARRAY_KINDS, type ArrayKind, kindHolds, kindOf, type TypedArray } from '../core/arrays.js';
import type { Descriptor } from '../core/descriptor.js';
import { MLOperandDataType } from '../generated/tables.js';
import type * as webnn from '../generated/webnn.js';
import { enforcedUnsignedLong, isObject, mismatch, sequence } from '../idl/convert.js';

/** The data type that each kind of array stands for by itself. Those listed first win. */
const IMPLIED_TYPES = new Map(
  Object.entries(ARRAY_KINDS)
    .filter(([, kind]) => kind !== Uint16Array)
    .map(([dataType, kind]) => [kind, dataType as webnn.MLOperandDataType] as const)
    .reverse(),
);

export const impliedType = (kind: ArrayKind) => IMPLIED_TYPES.get(kind);

export const toShape = sequence(enforcedUnsignedLong);

/** The layout of a tensor: all that a plan depends on. */
export interface Layout extends Descriptor {
  readonly kind: ArrayKind;
  readonly isBare: boolean;
}

export class Argument implements Layout {
  readonly data: TypedArray;
  readonly kind: ArrayKind;
  readonly dataType: webnn.MLOperandDataType;
  readonly shape: readonly number[];
  readonly isBare: boolean;

  constructor(data: TypedArray, { kind, dataType, shape, isBare }: Layout) {
    this.data = data;
    this.kind = kind;
    this.dataType = dataType;
    this.shape = shape;
    this.isBare = isBare;
  }
}

function dataTypeOf(kind: ArrayKind, stated: unknown, where: string): webnn.MLOperandDataType {
  const dataType = stated === undefined ? impliedType(kind) : MLOperandDataType(stated, `${where}.dataType`);
  if (!dataType) throw new TypeError(`${where} is a Uint16Array: give it as { data, shape, dataType: 'float16' }`);
  if (stated !== undefined && !kindHolds(kind, dataType)) {
    throw new TypeError(`${where} is ${dataType}, which a ${kind.name} cannot hold`);
  }
  return dataType;
}

/** The array in `{ data }`. */
export function dataMemberOf(value: unknown, where: string): { data: TypedArray; kind: ArrayKind } {
  const data = isObject(value) ? value.data : undefined;
  const kind = kindOf(data);
  if (!kind) throw mismatch(where, 'a typed array of a WebNN data type, or { data, shape } with one', data ?? value);
  return { data: data as TypedArray, kind };
}

export function toArgument(value: unknown, where: string): Argument {
  const bareKind = kindOf(value);
  if (bareKind) {
    const data = value as TypedArray;
    const dataType = dataTypeOf(bareKind, undefined, where);
    return new Argument(data, { kind: bareKind, dataType, shape: [data.length], isBare: true });
  }
  const { data, kind } = dataMemberOf(value, where);
  const { shape, dataType } = value as Record<string, unknown>;
  if (shape === undefined) throw new TypeError(`${where}.shape is required`);
  const layout = { kind, dataType: dataTypeOf(kind, dataType, where), shape: toShape(shape, where), isBare: false };
  return new Argument(data, layout);
}
