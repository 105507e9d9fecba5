// Tensors as WebNN stores them, and the numbers that their elements stand for.
import { Float16Array } from '@petamoriken/float16';

/** float16 is held as its bits, and the 4-bit types two to a byte, low nibble first. */
const STORAGE = {
  float32: Float32Array,
  float16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int4: Uint8Array,
  uint4: Uint8Array,
};

export type DataType = keyof typeof STORAGE;
export type Storage = InstanceType<(typeof STORAGE)[DataType]>;
export type Value = number | bigint;

export interface Descriptor {
  dataType: DataType;
  shape: readonly number[];
}

export interface Tensor extends Descriptor {
  data: Storage;
}

/** A tensor as a case lists it: one value for each element, or a lone value that fills it. */
export interface Listing extends Descriptor {
  values: ArrayLike<Value> | Value;
}

export const DATA_TYPES = Object.keys(STORAGE) as DataType[];

export const isFloat = (dataType: DataType) => dataType === 'float32' || dataType === 'float16';
export const isBig = (dataType: DataType) => dataType === 'int64' || dataType === 'uint64';
const isPacked = (dataType: DataType) => dataType === 'int4' || dataType === 'uint4';

export const elementCount = (shape: readonly number[]) => shape.reduce((count, size) => count * size, 1);

export function viewAs(dataType: DataType, buffer: ArrayBuffer): Storage {
  return new STORAGE[dataType](buffer);
}

/** Stores the values, rounded to the nearest float or wrapped to the integer type. */
export function store({ dataType, shape, values }: Listing): Tensor {
  const count = elementCount(shape);
  const data = new STORAGE[dataType](isPacked(dataType) ? Math.ceil(count / 2) : count);
  const isList = typeof values === 'object';
  if (isPacked(dataType)) {
    const bytes = data as Uint8Array;
    for (let i = 0; i < count; i++) {
      bytes[i >> 1] |= (Number(isList ? values[i] : values) & 15) << (4 * (i & 1));
    }
  } else if (isList) {
    const target = dataType === 'float16' ? new Float16Array(data.buffer) : data;
    target.set(values as ArrayLike<never>);
  } else {
    data.fill(store({ dataType, shape: [], values: [values] }).data[0] as never);
  }
  return { dataType, shape, data };
}

/** The numbers that a tensor's elements stand for. */
export function valuesOf({ dataType, shape, data }: Tensor): ArrayLike<Value> & Iterable<Value> {
  if (dataType === 'float16') return new Float16Array(data.buffer, data.byteOffset, data.length);
  if (!isPacked(dataType)) return data;
  return new Int8Array(elementCount(shape)).map((_, i) => {
    const raised = Number(data[i >> 1]) << (i & 1 ? 24 : 28);
    return dataType === 'int4' ? raised >> 28 : raised >>> 28;
  });
}
