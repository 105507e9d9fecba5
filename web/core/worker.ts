// A helper thread, as a Web Worker or in Node. It reports that it is ready, then joins the core's pool for good.

export interface Assignment {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  /** The place of the thread's function in the module's table, and the argument to give it. */
  entry: number;
  argument: number;
}

function callNoImport(): never {
  throw new Error('A worker only computes, and has no JavaScript to call.');
}

function serve({ module, memory, entry, argument }: Assignment, port: { postMessage(message: unknown): void }): void {
  const imports: WebAssembly.Imports = {};
  for (const { module: group, name, kind } of WebAssembly.Module.imports(module)) {
    imports[group] ??= {};
    imports[group][name] = kind === 'memory' ? memory : callNoImport;
  }
  const { exports } = new WebAssembly.Instance(module, imports);
  const table = Object.values(exports).find((exported) => exported instanceof WebAssembly.Table) as WebAssembly.Table;
  port.postMessage(true);
  table.get(entry)(argument);
}

const parentPort = globalThis.process?.getBuiltinModule?.('worker_threads').parentPort;
if (parentPort) {
  parentPort.once('message', (assignment) => serve(assignment, parentPort));
} else {
  self.onmessage = ({ data }) => serve(data, self);
  self.onmessageerror = () => self.postMessage(false);
}
