// What the benchmark calls in a page. A page runs one model on one back end.

let census;
let workload;

export async function open({ workload: name, simd, dump, ...setup }) {
  if (setup.backend === 'webnn') {
    await import('webnn-wasm/polyfill');
    (await import('webnn-wasm')).configure({ threads: setup.threads, simd });
    census = new (await import('./census.mjs')).Census({ dump });
  }
  workload = await (await import('./workloads.mjs'))[name](setup);
  return { isWhole: workload.isWhole };
}

/** Each output as float32 in base64, which leaves the page far quicker than a list of numbers. */
export async function outputs() {
  const arrays = await (workload.outputs ?? workload.run)();
  return arrays.map((array) => new Uint8Array(Float32Array.from(array).buffer).toBase64());
}

/** The median time of the runs that begin within `roundMs`. */
export async function time(roundMs) {
  const times = [];
  const end = performance.now() + roundMs;
  for (let start = performance.now(); start < end; start = performance.now()) {
    await workload.run();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}

export const graphs = () => census.graphsOf(workload.run);

export const steps = (runs) => census.stepsOf(workload.run, runs);
