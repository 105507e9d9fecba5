// Starts the helper threads. The calling thread never waits for one, so work goes on if they come late or never.
import type { Bindings } from './core.js';
import { coreCount, node } from './host.js';
import type { Assignment } from './worker.js';

const MAX_THREADS = 16;
const PATIENCE_MS = 10_000;

/** Past four, half of a machine's logical cores are usually hyperthreads or efficiency cores. */
function defaultThreads(): number {
  const cores = coreCount();
  return Math.min(cores, Math.max(4, cores >> 1), 8);
}

/** Resolves to whether the worker came up. */
type Launch = (assignment: Assignment) => Promise<boolean>;

const launchInNode: Launch = (assignment) =>
  new Promise((resolve) => {
    const { Worker } = (node as NodeJS.Process).getBuiltinModule('worker_threads');
    const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [], env: {} });
    worker.once('message', resolve).once('error', () => resolve(false));
    worker.postMessage(assignment);
    worker.unref();
  });

const launchInBrowser =
  (create: () => Worker): Launch =>
  (assignment) =>
    new Promise((resolve) => {
      const worker = create();
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => {
        event.preventDefault();
        resolve(false);
      };
      worker.postMessage(assignment);
    });

/** The file comes first, as a strict policy allows only that. A script from another origin can only use the blob. */
const BROWSER_LAUNCHES = [
  launchInBrowser(() => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })),
  launchInBrowser(() => new Worker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' })))),
];

export class Workers {
  /** The threads to plan for, the calling one included. Each worker that fails takes one off. */
  threads: number;
  readonly #bindings: Bindings;
  readonly #module: WebAssembly.Module;
  readonly #memory: WebAssembly.Memory;
  #started: Promise<unknown> | undefined;

  constructor(bindings: Bindings, module: WebAssembly.Module, memory: WebAssembly.Memory, threads = defaultThreads()) {
    const canShareMemory = node || (globalThis.crossOriginIsolated && typeof Worker === 'function');
    this.threads = canShareMemory ? Math.min(threads, MAX_THREADS) : 1;
    this.#bindings = bindings;
    this.#module = module;
    this.#memory = memory;
  }

  /** Starts the workers, the first time. */
  start(): void {
    this.#started ??= Promise.all(Array.from({ length: this.threads - 1 }, () => this.#startOne()));
  }

  /** Starts the workers, and waits until each has come up or failed. The timer also keeps Node alive meanwhile. */
  ready(): Promise<void> {
    this.start();
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, PATIENCE_MS);
      this.#started?.then(() => {
        clearTimeout(timer);
        resolve();
      });
    });
  }

  async #startOne(): Promise<void> {
    const argument = this.#bindings.createWorker();
    const assignment = { module: this.#module, memory: this.#memory, entry: this.#bindings.workerEntry(), argument };
    for (const launch of node ? [launchInNode] : BROWSER_LAUNCHES) {
      if (argument !== 0 && (await launch(assignment).catch(() => false))) return;
    }
    this.threads--;
  }
}
