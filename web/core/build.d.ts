// What scripts/build-web.mjs supplies.

/** The text of worker.js. */
declare const WORKER_SOURCE: string;
/** The least memory that the core links against, in pages. */
declare const INITIAL_PAGES: number;

declare module '#glue' {
  export default function createCore(options: {
    wasmMemory: WebAssembly.Memory;
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  }): Promise<import('./core.js').Bindings>;
}
