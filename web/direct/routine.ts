// One operator, compiled for one set of shapes and options.

import { ARRAY_KINDS, type ArrayKind, isPacked, lengthFor, type TypedArray } from '../core/arrays.js';
import type { Core } from '../core/core.js';
import { countOf, type Descriptor } from '../core/descriptor.js';
import { Draft, OPTIMISED } from '../core/draft.js';
import type { Plan } from '../core/plan.js';
import type { Signature, Values } from '../idl/signature.js';
import type { Argument, Layout } from './argument.js';

/** An input or an output of a routine. */
export interface Slot extends Layout {
  /** Names it in messages. */
  readonly where: string;
  /** Of the array that holds it. */
  readonly length: number;
  readonly byteLength: number;
}

function slotOf({ dataType, shape }: Descriptor, kind: ArrayKind, isBare: boolean, where: string): Slot {
  const length = lengthFor(dataType, countOf(shape));
  return { dataType, shape, kind, isBare, where, length, byteLength: length * kind.BYTES_PER_ELEMENT };
}

/** float16 results come in a Uint16Array if the caller uses one. */
function outputSlotOf(output: Descriptor, inputs: Slot[], where: string): Slot {
  const usesBits = output.dataType === 'float16' && inputs.some(({ kind }) => kind === Uint16Array);
  const isBare = output.shape.length <= 1 && inputs.every((input) => input.isBare);
  return slotOf(output, usesBits ? Uint16Array : ARRAY_KINDS[output.dataType], isBare, where);
}

export class Routine {
  readonly inputs: Slot[] = [];
  readonly outputs: Slot[];
  /** The inputs, then the outputs. */
  readonly slots: Slot[];
  /** Whether it can run piece by piece, and in place. */
  readonly isElementwise: boolean;
  /** Of all the slots together. */
  readonly byteLength: number;
  /** The memory that the plan keeps between calls. */
  readonly heldBytes: number;
  /** Views of the slots in the scratch block, once a small call has laid them out there. */
  staging: { views: TypedArray[]; addresses: number[] } | undefined;
  readonly #plan: Plan;
  /** The slot for each of the plan's addresses. */
  readonly #bindingOrder: number[];

  constructor(core: Core, signature: Signature<Argument>, values: Values) {
    const label = signature.labelOf(values);
    const draft = new Draft(core);
    let plan: Plan | undefined;
    try {
      const ids: number[] = [];
      const request = signature.request(values, (argument, where) => {
        const { id } = draft.addInput(argument, `${label}${where}: `);
        this.inputs.push(slotOf(argument, argument.kind, argument.isBare, where));
        ids.push(id);
        return id;
      });
      const { operands, elementwise } = draft.addOperator(request, label);
      this.outputs = operands.map((output) => outputSlotOf(output, this.inputs, `${signature.name}: out`));
      this.slots = [...this.inputs, ...this.outputs];
      this.byteLength = this.slots.reduce((total, slot) => total + slot.byteLength, 0);
      this.isElementwise = elementwise && !this.slots.some(({ dataType }) => isPacked(dataType));

      plan = draft.compile(operands, OPTIMISED);
      while (!plan.prepare());
      const { weightBytes, arenaBytes } = plan.describe();
      this.heldBytes = weightBytes + arenaBytes;
      this.#plan = plan;
      const places = new Map(ids.map((id, place) => [id, place]));
      this.#bindingOrder = [
        ...plan.inputs.map((id) => places.get(id) as number),
        ...operands.map((_, index) => ids.length + index),
      ];
    } catch (error) {
      plan?.free();
      throw error;
    } finally {
      draft.free();
    }
  }

  /** Runs to the end, with each slot at its address. */
  run(addresses: readonly number[]): void {
    const plan = this.#plan;
    const order = this.#bindingOrder;
    for (let place = 0; place < order.length; place++) plan.addresses[place] = addresses[order[place]];
    while (!plan.run());
  }

  free(): void {
    this.#plan.free();
  }
}
