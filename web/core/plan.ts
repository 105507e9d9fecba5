import { outOfMemory } from '../idl/errors.js';
import type { Bindings, Core } from './core.js';
import type { GraphDescription } from './reports.js';

export interface Compiled {
  plan: number;
  inputs: number[];
  bindings: number;
  parallel: boolean;
  dump?: string;
}

const DONE = 0;
const OUT_OF_MEMORY = 2;

/** A compiled graph. `prepare` and `run` work for a few milliseconds, and are called until they return true. */
export class Plan {
  /** The ids of the inputs that the plan reads. */
  readonly inputs: readonly number[];
  /** Where a run finds its tensors: the inputs' addresses, then the outputs'. */
  readonly addresses: Uint32Array;
  readonly #core: Core;
  readonly #bindings: Bindings;
  readonly #handle: number;
  readonly #dump: string | undefined;

  constructor(core: Core, { plan, inputs, bindings, dump }: Compiled, outputCount: number) {
    this.inputs = inputs;
    this.addresses = new Uint32Array(core.memory.buffer, bindings, inputs.length + outputCount);
    this.#core = core;
    this.#bindings = core.bindings;
    this.#handle = plan;
    this.#dump = dump;
  }

  prepare(): boolean {
    const status = this.#bindings.prepare(this.#handle);
    if (status === OUT_OF_MEMORY) throw outOfMemory("the graph's weights");
    return status === DONE;
  }

  bind(addresses: readonly number[]): void {
    for (let place = 0; place < addresses.length; place++) this.addresses[place] = addresses[place];
  }

  run(): boolean {
    return this.#bindings.run(this.#handle) === DONE;
  }

  /** Runs one step to its end. */
  runStep(index: number): void {
    this.#bindings.runStep(this.#handle, index);
  }

  describe(): GraphDescription {
    const description = this.#core.read<GraphDescription>(this.#bindings.describePlan(this.#handle));
    return this.#dump === undefined ? description : { ...description, dump: this.#dump };
  }

  /** Also stops a run: on return, no worker touches its tensors. */
  free(): void {
    this.#bindings.destroyPlan(this.#handle);
  }
}
