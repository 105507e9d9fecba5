import type { MLNumber, MLOperandDataType } from '../generated/webnn.js';
import { outOfMemory } from '../idl/errors.js';
import type { Block } from './block.js';
import type { Core } from './core.js';
import type { Descriptor } from './descriptor.js';
import { type Compiled, Plan } from './plan.js';

/** An operand, as the core knows it. */
export interface Value extends Descriptor {
  readonly id: number;
}

export interface Added {
  operands: Value[];
  /** Each output element depends only on the input elements at its place. */
  elementwise: boolean;
}

export interface CompileOptions {
  /** The optimisations to turn off. */
  disabled: readonly string[];
  dump: boolean;
}

export const OPTIMISED: CompileOptions = { disabled: [], dump: false };

/** A graph under construction in the core. A call that throws leaves it as it was. */
export class Draft {
  readonly #core: Core;
  readonly #handle: number;

  constructor(core: Core) {
    this.#core = core;
    this.#handle = core.bindings.createBuilder();
    if (this.#handle === 0) throw outOfMemory('a graph builder');
  }

  #add(binding: (builder: number, text: number) => number, request: object, prefix: string): Added {
    return this.#core.ask(request, (text) => binding(this.#handle, text), prefix);
  }

  addInput({ dataType, shape }: Descriptor, prefix: string): Value {
    return this.#add(this.#core.bindings.addInput, { dataType, shape }, prefix).operands[0];
  }

  /** The graph takes its own reference to the block. */
  addConstant({ dataType, shape }: Descriptor, block: Block): Value {
    const binding = (builder: number, text: number) => this.#core.bindings.addConstant(builder, text, block.address);
    return this.#add(binding, { dataType, shape }, 'constant: ').operands[0];
  }

  addScalar(dataType: MLOperandDataType, value: MLNumber): Value {
    return this.#add(this.#core.bindings.addScalar, { dataType, value }, 'constant: ').operands[0];
  }

  addOperator(request: object, prefix: string): Added {
    return this.#add(this.#core.bindings.addOperator, request, prefix);
  }

  /** Moves the graph into a plan that computes `outputs`. */
  compile(outputs: readonly Value[], options: CompileOptions): Plan {
    const core = this.#core;
    const request = { outputs: outputs.map(({ id }) => id), threads: core.workers.threads, ...options };
    const compiled = core.ask<Compiled>(request, (text) => core.bindings.compile(this.#handle, text));
    if (compiled.parallel) core.workers.start();
    return new Plan(core, compiled, outputs.length);
  }

  free(): void {
    this.#core.bindings.destroyBuilder(this.#handle);
  }
}
