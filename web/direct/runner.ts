// Brings a call's arrays to a routine and back, by the cheapest way that their size and place allow.
import { copy, snapshot, type TypedArray } from '../core/arrays.js';
import { Block } from '../core/block.js';
import type { Core } from '../core/core.js';
import type { Signature, Values } from '../idl/signature.js';
import type { Allocations } from './allocations.js';
import { Argument } from './argument.js';
import { Boxes } from './boxes.js';
import type { Routine, Slot } from './routine.js';
import type { RoutineCache } from './routine-cache.js';

/** Up to this many bytes in all, copying a call's arrays costs less than finding out where they lie. */
const SMALL_CALL_BYTES = 2048;
/** The elements of one box of a streamed call: enough to hide the cost of a call, and few enough to stay in cache. */
const BOX_ELEMENTS = 16384;
/** Room for a box of the widest operator: three inputs and an output, of eight bytes an element. */
const SCRATCH_BYTES = 4 * 8 * BOX_ELEMENTS;
const ALIGNMENT = 16;

const aligned = (bytes: number) => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

/** Two shared buffer objects can be views of one memory, so only ordinary ones are told apart. */
function mayOverlap(a: TypedArray, b: TypedArray): boolean {
  const apart = a.byteOffset >= b.byteOffset + b.byteLength || b.byteOffset >= a.byteOffset + a.byteLength;
  return !apart && (a.buffer === b.buffer || !(a.buffer instanceof ArrayBuffer || b.buffer instanceof ArrayBuffer));
}

/** Whether writing `output` as the routine runs could change what it has yet to read from `other`. */
function conflicts(routine: Routine, output: TypedArray, other: TypedArray): boolean {
  const coincide = output.byteOffset === other.byteOffset && output.byteLength === other.byteLength;
  return !(routine.isElementwise && coincide && output.length === other.length) && mayOverlap(output, other);
}

export class Runner {
  readonly #core: Core;
  readonly #routines: RoutineCache;
  readonly #allocations: Allocations;
  readonly #scratch: number;

  constructor(core: Core, routines: RoutineCache, allocations: Allocations) {
    this.#core = core;
    this.#routines = routines;
    this.#allocations = allocations;
    this.#scratch = core.allocate(SCRATCH_BYTES);
  }

  /** `arrays` has an array for each of the routine's slots, of its kind and length. */
  run(routine: Routine, arrays: TypedArray[], signature: Signature<Argument>, values: Values): void {
    if (routine.byteLength <= SMALL_CALL_BYTES) {
      this.#runInScratch(routine, arrays);
      return;
    }
    const resident = arrays.map((array) => this.#allocations.holds(array));
    if (!routine.isElementwise || resident.every(Boolean)) this.#runWhole(routine, arrays, resident);
    else if (routine.outputs[0].length <= BOX_ELEMENTS) this.#runInScratch(routine, arrays);
    else this.#stream(routine, arrays, resident, signature, values);
  }

  /** Gives each slot of a routine its place in the scratch block. */
  #stage(slots: Slot[], room = slots) {
    let end = this.#scratch;
    const addresses = room.map(({ byteLength }) => {
      end += aligned(byteLength);
      return end - aligned(byteLength);
    });
    const views = slots.map(({ kind, byteLength }, slot) => this.#core.view(kind, addresses[slot], byteLength));
    return { addresses, views };
  }

  #runInScratch(routine: Routine, arrays: TypedArray[]): void {
    const { slots, inputs } = routine;
    routine.staging ??= this.#stage(slots);
    const { views, addresses } = routine.staging;
    for (let slot = 0; slot < inputs.length; slot++) copy(views[slot], arrays[slot], slots[slot].byteLength);
    routine.run(addresses);
    for (let slot = inputs.length; slot < slots.length; slot++) copy(arrays[slot], views[slot], slots[slot].byteLength);
  }

  /** Uses arrays where they lie if it can, and temporary blocks for the rest. */
  #runWhole(routine: Routine, arrays: TypedArray[], resident: boolean[]): void {
    const inputCount = routine.inputs.length;
    const blocks = new Map<number, Block>();
    const isDisturbed = (output: TypedArray, slot: number) =>
      arrays.some((other, place) => place < slot && resident[place] && conflicts(routine, output, other));
    try {
      const addresses = arrays.map((array, slot) => {
        if (resident[slot] && (slot < inputCount || !isDisturbed(array, slot))) return array.byteOffset;
        const block = new Block(this.#core, routine.slots[slot].byteLength);
        blocks.set(slot, block);
        if (slot < inputCount) block.write(array);
        return block.address;
      });
      routine.run(addresses);
      for (const [slot, block] of blocks) if (slot >= inputCount) block.readInto(arrays[slot]);
    } finally {
      for (const block of blocks.values()) block.free();
    }
  }

  /** Passes the arrays of an element-wise call through the scratch block, a box at a time. */
  #stream(
    routine: Routine,
    given: TypedArray[],
    resident: boolean[],
    signature: Signature<Argument>,
    values: Values,
  ): void {
    const last = routine.inputs.length;
    const arrays = given.map((array, slot) => {
      if (slot === last || !conflicts(routine, given[last], array)) return array;
      resident[slot] = false;
      return snapshot(routine.slots[slot].kind, array);
    });

    const boxes = new Boxes(routine.outputs[0].shape, BOX_ELEMENTS);
    const routineFor = (run: number) => {
      const cut = (value: unknown) =>
        value instanceof Argument
          ? new Argument(value.data, { ...value, shape: boxes.partOf(value.shape, run) })
          : value;
      return this.#routines.find(signature, values.map(cut));
    };
    const full = routineFor(boxes.run);
    const short = boxes.lastRun > 0 ? routineFor(boxes.lastRun) : full;
    const [fullStage, shortStage] = [full, short].map(({ slots }) => this.#stage(slots, full.slots));
    const addresses = [...fullStage.addresses];
    const staged = arrays.map(() => -1);

    const shapes = routine.slots.map(({ shape }) => shape);
    boxes.forEach(shapes, (starts, isShort) => {
      const box = isShort ? short : full;
      const { views } = isShort ? shortStage : fullStage;
      const part = (slot: number) => arrays[slot].subarray(starts[slot], starts[slot] + box.slots[slot].length);
      for (let slot = 0; slot <= last; slot++) {
        const { kind, byteLength } = box.slots[slot];
        if (resident[slot]) addresses[slot] = arrays[slot].byteOffset + starts[slot] * kind.BYTES_PER_ELEMENT;
        else if (slot < last && staged[slot] !== starts[slot]) copy(views[slot], part(slot), byteLength);
        staged[slot] = starts[slot];
      }
      box.run(addresses);
      if (!resident[last]) copy(part(last), views[last], box.slots[last].byteLength);
    });
  }
}
