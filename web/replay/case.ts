// A case, whichever form its file has: a graph, its inputs, and what should come out.
import type { Listing } from './tensor.js';

export interface Tolerance {
  metric: 'ULP' | 'ATOL';
  value: number;
}

export interface Input extends Listing {
  constant?: boolean;
}

export interface Operator {
  name: string;
  /** As the builder's method takes them, with each operand given by its name. */
  args: readonly unknown[];
  outputs: readonly string[];
}

export interface Graph {
  inputs: ReadonlyMap<string, Input>;
  operators: readonly Operator[];
}

export interface Case extends Graph {
  name: string;
  expected: ReadonlyMap<string, Listing>;
  tolerance: Tolerance;
  checkZeroSign?: boolean;
}

/** What a case is counted under: its one operator, or "graphs". */
export function subjectOf({ operators }: Graph): string {
  const [first] = operators;
  return first && operators.length === 1 ? first.name : 'graphs';
}
