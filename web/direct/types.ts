// The types of the direct API, which the generated list of operators is written in.
import type { MLOperand, MLOperandDataType } from '../generated/webnn.js';

/** Float16Array, if the program's libraries declare it. */
type Float16Data = typeof globalThis extends { Float16Array: { prototype: infer Data } } ? Data : never;

interface DataByType {
  float32: Float32Array;
  float16: Float16Data | Uint16Array;
  int32: Int32Array;
  uint32: Uint32Array;
  int64: BigInt64Array;
  uint64: BigUint64Array;
  int8: Int8Array;
  uint8: Uint8Array;
  int4: Uint8Array;
  uint4: Uint8Array;
}

export type DataOfType<Type extends MLOperandDataType> = DataByType[Type];
export type TensorData = DataOfType<MLOperandDataType>;

export interface Tensor<Data = TensorData> {
  data: Data;
  shape: readonly number[];
  /** Needed only for float16 in a Uint16Array, and for the 4-bit types. */
  dataType?: MLOperandDataType | undefined;
}

/** A tensor, or a bare typed array, which has one dimension. */
export type TensorLike = Tensor | TensorData;

export type DataOf<T> = T extends Tensor<infer Data> ? Data : T;

/** A result is bare if every input is. */
export type Result<Data, Inputs> = Inputs extends TensorData[] ? Data : Tensor<Data>;

/** WebNN's options, with tensors in the place of operands. */
export type Options<T> = { [Name in keyof T]: MLOperand extends T[Name] ? TensorLike | undefined : T[Name] };
