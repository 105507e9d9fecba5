import type { MLOperandDataType } from '../generated/webnn.js';

export interface Descriptor {
  readonly dataType: MLOperandDataType;
  readonly shape: readonly number[];
}

export const showDescriptor = ({ dataType, shape }: Descriptor) => `${dataType} [${shape.join(', ')}]`;

export function sameShape(a: readonly number[], b: readonly number[]): boolean {
  if (a.length !== b.length) return false;
  for (let axis = 0; axis < a.length; axis++) if (a[axis] !== b[axis]) return false;
  return true;
}

export const countOf = (shape: readonly number[]) => shape.reduce((count, size) => count * size, 1);
