// Loads the core once, when it is first needed. A load that fails is forgotten, so that a later one can succeed.

import createCore from '#glue';
import { dictionary, enumeration, positiveInteger } from '../idl/convert.js';
import { invalidState } from '../idl/errors.js';
import { type Bindings, Core } from './core.js';
import type { Settings, Simd } from './settings.js';
import { compileWasm, unsupported } from './wasm-file.js';

const MAX_PAGES = 65536;

/** A module with one function, which gives `i8x16.relaxed_swizzle` two zero vectors. */
const RELAXED_SIMD_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 13, 1, 11, 1, 1, 123, 32, 0, 32, 0, 253, 128, 2,
  11,
];

const toSettings = dictionary<Settings>([
  ['simd', enumeration(['auto', 'plain', 'relaxed'])],
  ['threads', positiveInteger],
  ['wasmUrl', String],
]);

const settings: Settings = { simd: 'auto' };
let loading: Promise<Core> | undefined;

export function configure(options: Settings): void {
  const changes = Object.entries(toSettings(options, 'configure: settings')).filter(
    ([name, value]) => value !== undefined && value !== settings[name as keyof Settings],
  );
  if (loading && changes.length > 0) {
    throw invalidState(`configure: ${changes[0][0]} must be set before the first createContext() or loadOps()`);
  }
  Object.assign(settings, Object.fromEntries(changes));
}

function chooseSimd(): Simd {
  if (typeof WebAssembly === 'undefined') throw unsupported('WebAssembly is turned off here.');
  const relaxed = WebAssembly.validate(Uint8Array.from(RELAXED_SIMD_PROBE));
  if (settings.simd === 'relaxed' && !relaxed) throw unsupported("This engine has no relaxed SIMD. Use simd: 'auto'.");
  return relaxed && settings.simd !== 'plain' ? 'relaxed' : 'plain';
}

/** Shared memory reserves its maximum at once, and phones refuse a large one. */
function createMemory(): WebAssembly.Memory {
  for (let maximum = MAX_PAGES; ; maximum /= 2) {
    try {
      return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared: true });
    } catch (error) {
      if (maximum / 2 < INITIAL_PAGES)
        throw unsupported(`Even ${maximum / 16} MiB of shared memory was refused (${error}).`);
    }
  }
}

async function load(): Promise<Core> {
  const simd = chooseSimd();
  const module = await compileWasm(simd, settings.wasmUrl as string | undefined);
  const memory = createMemory();
  const bindings = await new Promise<Bindings>((resolve, reject) => {
    createCore({
      wasmMemory: memory,
      instantiateWasm: (imports, receive) => WebAssembly.instantiate(module, imports).then(receive).catch(reject),
    }).then(resolve, reject);
  }).catch((error) => {
    throw unsupported(`webnn-${simd}.wasm did not start (${error}). Is it from this version of the package?`);
  });
  return new Core(bindings, module, memory, simd, settings.threads);
}

export function loadCore(): Promise<Core> {
  loading ??= load().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
