// The loaded C++ core: its memory, and the exchange of JSON with it.
import { outOfMemory } from '../idl/errors.js';
import type { ArrayKind, TypedArray } from './arrays.js';
import type { Descriptor } from './descriptor.js';
import type { Simd } from './settings.js';
import { Workers } from './workers.js';

/** The functions of bindings/. A `text` or a reply is the address of JSON, and an address of 0 means no memory. */
export interface Bindings {
  allocate(bytes: number): number;
  release(address: number): void;
  heapBytes(): number;
  limits(): number;
  optimisations(): number;
  measure(text: number): number;
  createBuilder(): number;
  destroyBuilder(builder: number): void;
  addInput(builder: number, text: number): number;
  addConstant(builder: number, text: number, address: number): number;
  addScalar(builder: number, text: number): number;
  addOperator(builder: number, text: number): number;
  compile(builder: number, text: number): number;
  prepare(plan: number): number;
  run(plan: number): number;
  runStep(plan: number, index: number): void;
  describePlan(plan: number): number;
  destroyPlan(plan: number): void;
  createWorker(): number;
  workerEntry(): number;
}

/** Spells out the numbers that JSON cannot hold. */
function spellNumbers(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return `${value}n`;
  if (Object.is(value, -0)) return '-0';
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

export class Core {
  readonly bindings: Bindings;
  readonly memory: WebAssembly.Memory;
  readonly simd: Simd;
  readonly workers: Workers;
  readonly #encoder = new TextEncoder();
  readonly #decoder = new TextDecoder();

  constructor(
    bindings: Bindings,
    module: WebAssembly.Module,
    memory: WebAssembly.Memory,
    simd: Simd,
    threads?: number,
  ) {
    this.bindings = bindings;
    this.memory = memory;
    this.simd = simd;
    this.workers = new Workers(bindings, module, memory, threads);
  }

  /** Returns the address of a block of any content, which the caller releases. */
  allocate(bytes: number): number {
    const address = bytes < 2 ** 32 ? this.bindings.allocate(bytes) : 0;
    if (address === 0) throw outOfMemory(`${bytes} bytes`);
    return address;
  }

  /** The memory is shared, so a view of it stays valid as it grows. */
  view(Kind: ArrayKind, address: number, byteLength: number): TypedArray {
    return new Kind(this.memory.buffer, address, byteLength / Kind.BYTES_PER_ELEMENT);
  }

  /** Parses a reply. One that reports an error is thrown as a TypeError, after `prefix`. */
  read<Reply>(address: number, prefix = ''): Reply {
    if (address === 0) throw outOfMemory('the graph');
    const bytes = new Uint8Array(this.memory.buffer, address);
    const reply = JSON.parse(this.#decoder.decode(bytes.slice(0, bytes.indexOf(0))));
    if (reply.error) throw new TypeError(prefix + reply.error);
    return reply;
  }

  /** Has `send` pass a request to the core, and returns the reply. */
  ask<Reply>(request: object, send: (text: number) => number, prefix = ''): Reply {
    const bytes = this.#encoder.encode(`${JSON.stringify(request, spellNumbers)}\0`);
    const text = this.allocate(bytes.length);
    try {
      new Uint8Array(this.memory.buffer, text, bytes.length).set(bytes);
      return this.read(send(text), prefix);
    } finally {
      this.bindings.release(text);
    }
  }

  /** Checks that a tensor can have the descriptor, and returns its size in bytes. */
  measure({ dataType, shape }: Descriptor, method: string): number {
    return this.ask<{ byteLength: number }>({ dataType, shape }, this.bindings.measure, `${method}: `).byteLength;
  }
}
