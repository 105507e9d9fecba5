// Keeps the routines of recent calls, so that a repeated call neither writes JSON nor compiles.

import type { Core } from '../core/core.js';
import { sameShape } from '../core/descriptor.js';
import type { Signature, Values } from '../idl/signature.js';
import { Argument, type Layout } from './argument.js';
import { Routine } from './routine.js';

const MAX_ROUTINES = 256;
const MAX_HELD_BYTES = 32 << 20;

interface Entry {
  /** The call's values, with each tensor's layout in its place: the cache must not hold on to data. */
  readonly key: Values;
  readonly routine: Routine;
  lastUse: number;
}

function keyOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(keyOf);
  if (!(value instanceof Argument)) return value;
  const { kind, dataType, shape, isBare } = value;
  return { kind, dataType, shape, isBare } satisfies Layout;
}

function matches(key: unknown, value: unknown): boolean {
  if (typeof key !== 'object' || typeof value !== 'object') return Object.is(key, value);
  if (!(value instanceof Argument)) return allMatch(key as unknown[], value as unknown[]);
  const { kind, dataType, shape, isBare } = key as Layout;
  return kind === value.kind && dataType === value.dataType && isBare === value.isBare && sameShape(shape, value.shape);
}

function allMatch(keys: unknown[], values: unknown[]): boolean {
  if (keys.length !== values.length) return false;
  for (let place = 0; place < keys.length; place++) if (!matches(keys[place], values[place])) return false;
  return true;
}

export class RoutineCache {
  readonly #core: Core;
  /** Each operator's entries, the last one used first. */
  readonly #entries = new Map<Signature<Argument>, Entry[]>();
  #clock = 0;
  #count = 0;
  #heldBytes = 0;

  constructor(core: Core) {
    this.#core = core;
  }

  /** The routine for a call, which stays valid until `trim`. */
  find(signature: Signature<Argument>, values: Values): Routine {
    const entries = this.#entries.get(signature) ?? [];
    let place = 0;
    while (place < entries.length && !allMatch(entries[place].key, values)) place++;
    if (place === entries.length) {
      const routine = new Routine(this.#core, signature, values);
      entries.push({ key: values.map(keyOf), routine, lastUse: 0 });
      this.#entries.set(signature, entries);
      this.#count++;
      this.#heldBytes += routine.heldBytes;
    }
    const entry = entries[place];
    for (; place > 0; place--) entries[place] = entries[place - 1];
    entries[0] = entry;
    entry.lastUse = ++this.#clock;
    return entry.routine;
  }

  /** Frees the routines used longest ago, until the cache is within its bounds. */
  trim(): void {
    while (this.#count > MAX_ROUTINES || this.#heldBytes > MAX_HELD_BYTES) {
      const age = (entries: Entry[]) => entries.at(-1)?.lastUse ?? Number.POSITIVE_INFINITY;
      const oldest = [...this.#entries.values()].reduce((a, b) => (age(a) <= age(b) ? a : b));
      const { routine } = oldest.pop() as Entry;
      routine.free();
      this.#count--;
      this.#heldBytes -= routine.heldBytes;
    }
  }
}
