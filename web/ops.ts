// webnn-wasm/ops: WebNN's operators as plain, synchronous functions on typed arrays.
import { loadCore } from './core/loader.js';
import { createOperators } from './direct/operators.js';
import type { DataOfType, TensorData } from './direct/types.js';
import type { Operators } from './generated/operators.js';
import type { MLOperandDataType } from './generated/webnn.js';

export type { Tensor, TensorData, TensorLike } from './direct/types.js';

export interface Ops extends Operators {
  /** Makes an array of `count` zeros in the engine's memory, which operators use with no copy. It lasts until `free`. */
  alloc<Type extends MLOperandDataType = 'float32'>(count: number, dataType?: Type): DataOfType<Type>;
  /** Gives back an array from `alloc`. Neither it nor a view of it may be used again. */
  free(array: TensorData): void;
}

let ops: Ops | undefined;

/** Loads the engine, the first time, and gives its operators. */
export async function loadOps(): Promise<Ops> {
  const core = await loadCore();
  ops ??= createOperators(core) as Ops;
  return ops;
}
