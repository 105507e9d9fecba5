// What differs between a browser and Node (or Deno, or Bun).

/** Node's modules come through this, since an import of them would break a browser's bundle. */
export const node = typeof globalThis.process?.getBuiltinModule === 'function' ? globalThis.process : undefined;

export const coreCount = (): number =>
  node?.getBuiltinModule('os').availableParallelism() ?? navigator.hardwareConcurrency ?? 1;

/** Returns a function that has `callback` run in a task of its own, with none of the delay that timers add. */
export function taskPoster(callback: () => void): () => void {
  if (node) {
    const { setImmediate } = node.getBuiltinModule('timers');
    return () => setImmediate(callback);
  }
  const channel = new MessageChannel();
  channel.port1.onmessage = callback;
  return () => channel.port2.postMessage(0);
}
