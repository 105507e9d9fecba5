import { type ArrayKind, copy, kindOf, type TypedArray } from './arrays.js';
import type { Core } from './core.js';

/** A block of the core's memory that holds one tensor. */
export class Block {
  readonly address: number;
  readonly byteLength: number;
  readonly #core: Core;
  /** The last view asked for is kept, since making one costs more than copying a small tensor. */
  #kind: ArrayKind | undefined;
  #view: TypedArray | undefined;

  constructor(core: Core, byteLength: number) {
    this.#core = core;
    this.address = core.allocate(byteLength);
    this.byteLength = byteLength;
  }

  view(kind: ArrayKind): TypedArray {
    if (kind !== this.#kind) {
      this.#view = this.#core.view(kind, this.address, this.byteLength);
      this.#kind = kind;
    }
    return this.#view as TypedArray;
  }

  write(source: TypedArray): void {
    copy(this.view(kindOf(source) as ArrayKind), source, this.byteLength);
  }

  readInto(target: TypedArray): void {
    copy(target, this.view(kindOf(target) as ArrayKind), this.byteLength);
  }

  free(): void {
    this.#core.bindings.release(this.address);
  }
}
