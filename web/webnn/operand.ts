import type { Value } from '../core/draft.js';
import type * as webnn from '../generated/webnn.js';
import { illegalConstructor, PlatformInterface } from '../idl/interface.js';

export interface Operand {
  readonly builder: object;
  readonly value: Value;
  /** The operands that its operator takes. An input or a constant has none. */
  readonly sources: readonly Operand[];
}

export class MLOperand implements webnn.MLOperand {
  constructor() {
    illegalConstructor();
  }

  get dataType() {
    return operands.unwrap(this).value.dataType;
  }

  get shape() {
    const operand = operands.unwrap(this);
    operand.frozenShape ??= Object.freeze([...operand.value.shape]);
    return operand.frozenShape;
  }
}

export const operands = new PlatformInterface<Operand & { frozenShape?: readonly number[] }, MLOperand>(
  'MLOperand',
  MLOperand,
);
