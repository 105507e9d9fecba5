export type Simd = 'plain' | 'relaxed';

export interface Settings {
  /** How many threads compute, the calling one included. By default it suits the machine. */
  threads?: number | undefined;
  /** Which build to load. By default, the relaxed one where the engine runs it. */
  simd?: Simd | 'auto' | undefined;
  /** The folder that holds the `.wasm` files, if they are not beside the script. In Node it may be a path. */
  wasmUrl?: string | { readonly href: string } | undefined;
}
