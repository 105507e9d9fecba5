// Where a call's results go, and the form that they come back in.

import { type ArrayKind, kindHolds, kindOf, newArray, type TypedArray } from '../core/arrays.js';
import { sameShape, showDescriptor } from '../core/descriptor.js';
import { sequence, show } from '../idl/convert.js';
import { dataMemberOf, impliedType, toShape } from './argument.js';
import type { Slot } from './routine.js';

/** What a caller gave as `out`, for one result. */
export interface Destination {
  readonly data: TypedArray;
  readonly kind: ArrayKind;
  readonly shape: readonly number[] | undefined;
}

export function toDestination(value: unknown, where: string): Destination {
  const bareKind = kindOf(value);
  if (bareKind) return { data: value as TypedArray, kind: bareKind, shape: undefined };
  const { data, kind } = dataMemberOf(value, where);
  const { shape } = value as { shape?: unknown };
  return { data, kind, shape: shape === undefined ? shape : toShape(shape, where) };
}

export const toDestinations = sequence(toDestination);

export function checkLength(array: TypedArray, slot: Slot): void {
  if (array.length !== slot.length) {
    throw new TypeError(`${slot.where} has ${array.length} elements, but ${showDescriptor(slot)} takes ${slot.length}`);
  }
}

/** The array that a result is written to, of the slot's own kind. */
export function arrayFor(slot: Slot, destination: Destination | undefined): TypedArray {
  if (!destination) return newArray(slot.kind, slot.length);
  const { data, kind, shape } = destination;
  if (kind !== slot.kind && !kindHolds(kind, slot.dataType)) {
    throw new TypeError(`${slot.where} is ${show(data)}, which cannot hold the ${slot.dataType} result`);
  }
  if (shape && !sameShape(shape, slot.shape)) {
    throw new TypeError(`${slot.where} has the shape [${shape.join(', ')}], but the result is ${showDescriptor(slot)}`);
  }
  checkLength(data, slot);
  return kind === slot.kind ? data : new slot.kind(data.buffer, data.byteOffset, data.length);
}

/** A result states its data type only if its array does not. */
export function resultOf(
  { isBare, dataType, shape, kind }: Slot,
  array: TypedArray,
  destination: Destination | undefined,
) {
  const data = destination?.data ?? array;
  if (isBare) return data;
  const isImplied = impliedType(destination?.kind ?? kind) === dataType;
  return isImplied ? { data, shape: shape.slice() } : { data, shape: shape.slice(), dataType };
}
