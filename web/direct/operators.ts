// Makes the functions of the direct API.
import type { TypedArray } from '../core/arrays.js';
import type { Core } from '../core/core.js';
import { operators } from '../generated/tables.js';
import { Signature, type Values } from '../idl/signature.js';
import { Allocations } from './allocations.js';
import { Argument, toArgument } from './argument.js';
import { arrayFor, checkLength, type Destination, resultOf, toDestination, toDestinations } from './results.js';
import { RoutineCache } from './routine-cache.js';
import { Runner } from './runner.js';

const isEmpty = ({ isBare, shape }: Argument) => isBare && shape[0] === 0;

class Engine {
  readonly allocations: Allocations;
  readonly #routines: RoutineCache;
  readonly #runner: Runner;

  constructor(core: Core) {
    this.allocations = new Allocations(core);
    this.#routines = new RoutineCache(core);
    this.#runner = new Runner(core, this.#routines, this.allocations);
  }

  /** Callers' code, such as getters, has all run by now, so what is checked here stays true. */
  call(signature: Signature<Argument>, values: Values, destinations: Destination[] | undefined): unknown {
    const inputs = signature.operands(values);
    if (inputs.length > 0 && inputs.every(isEmpty)) return this.#callOnNothing(signature, values, destinations?.[0]);
    const routine = this.#routines.find(signature, values);
    try {
      const { slots, outputs } = routine;
      if (destinations && destinations.length !== outputs.length) {
        throw new TypeError(`${outputs[0].where} has ${destinations.length} arrays, for ${outputs.length} results`);
      }
      const arrays: TypedArray[] = new Array(slots.length);
      for (let slot = 0; slot < slots.length; slot++) {
        if (slot < inputs.length) {
          arrays[slot] = inputs[slot].data;
          checkLength(arrays[slot], slots[slot]);
        } else {
          arrays[slot] = arrayFor(slots[slot], destinations?.[slot - inputs.length]);
        }
        this.allocations.checkNotFreed(arrays[slot], slots[slot].where);
      }
      this.#runner.run(routine, arrays, signature, values);
      if (!signature.returnsList) return resultOf(outputs[0], arrays[inputs.length], destinations?.[0]);
      return outputs.map((output, index) => resultOf(output, arrays[inputs.length + index], destinations?.[index]));
    } finally {
      this.#routines.trim();
    }
  }

  /** WebNN has no empty tensor, but an element-wise operator maps empty arrays to one. It is checked as on one element. */
  #callOnNothing(signature: Signature<Argument>, values: Values, destination: Destination | undefined): TypedArray {
    const filled = values.map((value) =>
      value instanceof Argument ? new Argument(value.data, { ...value, shape: [1] }) : value,
    );
    const { isElementwise, outputs } = this.#routines.find(signature, filled);
    this.#routines.trim();
    if (!isElementwise) throw new TypeError(`${signature.name}: the input is empty`);
    return arrayFor({ ...outputs[0], shape: [0], length: 0 }, destination);
  }
}

export function createOperators(core: Core): object {
  const engine = new Engine(core);
  const functions = operators.map((row) => {
    const signature = new Signature(row, toArgument);
    const where = `${signature.name}: out`;
    const call = (...args: unknown[]) => {
      const values = signature.convert(args);
      const out = (args[signature.arity] as { out?: unknown } | undefined)?.out;
      if (out === undefined) return engine.call(signature, values, undefined);
      return engine.call(
        signature,
        values,
        signature.returnsList ? toDestinations(out, where) : [toDestination(out, where)],
      );
    };
    return [signature.name, call];
  });
  return {
    ...Object.fromEntries(functions),
    alloc: (count: unknown, dataType?: unknown) => engine.allocations.alloc(count, dataType),
    free: (array: unknown) => engine.allocations.free(array),
  };
}
