// A context's timeline: its work in the order of the calls, and the memory that the work uses.

import type { Core } from '../core/core.js';
import { invalidState } from '../idl/errors.js';
import { hasTime, waitForSlice } from './slices.js';

export interface Task {
  /** Works for a few milliseconds at most, and returns whether the task is done. Never throws. */
  advance(): boolean;
  /** Called instead when the context is lost, before any memory is freed. */
  cancel?(reason: DOMException): void;
}

interface Link {
  readonly task: Task;
  next: Link | undefined;
}

interface Freeable {
  free(): void;
}

const SETTLED = Promise.resolve();

export class Timeline {
  readonly core: Core;
  isLost = false;
  readonly #owned = new Set<Freeable>();
  #first: Link | undefined;
  #last: Link | undefined;

  constructor(core: Core) {
    this.core = core;
  }

  get isIdle(): boolean {
    return this.#first === undefined;
  }

  checkNotLost(method: string): void {
    if (this.isLost) throw invalidState(`${method}: the context is destroyed`);
  }

  /** Queues a task, which never begins within this call. */
  enqueue(task: Task): void {
    const link = { task, next: undefined };
    if (this.#last) {
      this.#last.next = link;
    } else {
      this.#first = link;
      SETTLED.then(this.#drain);
    }
    this.#last = link;
  }

  /** Begins a task at once if nothing is ahead of it, so that a small one ends within this call. */
  submit(task: Task): void {
    if (!(this.isIdle && hasTime() && task.advance())) this.enqueue(task);
  }

  /** Queues steps that yield between pieces of work, and promises their result. */
  perform<T>(steps: Generator<void, T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const advance = () => {
        try {
          const { done, value } = steps.next();
          if (done) resolve(value);
          return done === true;
        } catch (error) {
          reject(error);
          return true;
        }
      };
      this.enqueue({ advance, cancel: reject });
    });
  }

  readonly #drain = (): void => {
    for (let link = this.#first; link; link = this.#first) {
      if (!hasTime()) {
        waitForSlice(this.#drain);
        return;
      }
      // Settling a promise looks for `then`, so even a task can run a caller's getter, which can destroy the context.
      if (link.task.advance() && !this.isLost) this.#first = link.next;
    }
    this.#last = undefined;
  };

  /** Keeps `memory` until `free` or `retire` is called for it, or the context is lost. */
  own<T extends Freeable>(memory: T): T {
    this.#owned.add(memory);
    return memory;
  }

  free(memory: Freeable): void {
    if (this.#owned.delete(memory)) memory.free();
  }

  /** Frees `memory` once the work queued so far is done. */
  retire(memory: Freeable): void {
    const advance = () => {
      this.free(memory);
      return true;
    };
    if (this.isIdle) advance();
    else this.enqueue({ advance });
  }

  /** Retires `memory` when the garbage collector has taken `holder`. */
  retireWith(holder: object, memory: Freeable): void {
    collected.register(holder, { timeline: this, memory });
  }

  lose(): void {
    this.isLost = true;
    const reason = invalidState('The context is destroyed');
    for (let link = this.#first; link; link = link.next) link.task.cancel?.(reason);
    this.#first = this.#last = undefined;
    for (const memory of this.#owned) this.free(memory);
  }
}

const collected = new FinalizationRegistry<{ timeline: Timeline; memory: Freeable }>(({ timeline, memory }) =>
  timeline.retire(memory),
);
