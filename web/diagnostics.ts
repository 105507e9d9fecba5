// webnn-wasm/diagnostics: what the engine made of a graph, and where its time goes.

import { loadCore } from './core/loader.js';
import type { Plan } from './core/plan.js';
import type { GraphDescription, StepDescription } from './core/reports.js';
import type { Simd } from './core/settings.js';
import type { MLContext, MLGraph, MLGraphBuilder, MLNamedOperands, MLNamedTensors } from './generated/webnn.js';
import { enumeration, positiveInteger, sequence } from './idl/convert.js';
import { builders } from './webnn/builder.js';
import { toTimeline } from './webnn/context.js';
import { graphs } from './webnn/graph.js';

export type { GraphDescription, StepDescription };

export interface RuntimeInfo {
  simd: Simd;
  /** The threads that compute, the calling one included. */
  threads: number;
  /** The bytes in use by tensors, graphs and builders. */
  heapBytes: number;
  /** The size of the WebAssembly memory, which grows and never shrinks. */
  memoryBytes: number;
}

export interface BuildOptions {
  /** Optimisations to turn off, among those of `optimisations()`. */
  disable?: readonly string[] | 'all';
  /** Keeps the graph's text for `describe`. */
  dump?: boolean;
}

export interface TimedStep extends StepDescription {
  /** The median over the runs. */
  ms: number;
  gflops: number;
}

export interface Profile {
  steps: TimedStep[];
  /** The steps as a table of text. */
  table(): string;
  /** The steps in the Trace Event Format. Saved as JSON, it opens in Chrome's performance panel. */
  trace(): object;
}

/** Loads the engine and starts its workers, so as to count those that came up. */
export async function runtimeInfo(): Promise<RuntimeInfo> {
  const { simd, workers, bindings, memory } = await loadCore();
  await workers.ready();
  return { simd, threads: workers.threads, heapBytes: bindings.heapBytes(), memoryBytes: memory.buffer.byteLength };
}

/** The names of the compiler's optimisations. */
export async function optimisations(): Promise<string[]> {
  const core = await loadCore();
  return core.read(core.bindings.optimisations());
}

/** `builder.build(outputs)`, with some optimisations turned off, or keeping a dump. */
export async function buildWith(
  builder: MLGraphBuilder,
  outputs: MLNamedOperands,
  { disable = [], dump = false }: BuildOptions = {},
): Promise<MLGraph> {
  const known = await optimisations();
  const disabled = disable === 'all' ? known : sequence(enumeration(known))(disable, 'buildWith: disable');
  return builders.unwrap(builder, 'buildWith: builder').build(outputs, { disabled, dump: Boolean(dump) });
}

/** The steps that a graph was compiled to, and the memory that it holds. */
export function describe(graph: MLGraph): GraphDescription {
  const state = graphs.unwrap(graph, 'describe: graph');
  state.checkAlive('describe');
  return state.plan.describe();
}

/** Dispatches a graph `runs` times, after one run to warm up, and times each step. */
export async function profile(
  context: MLContext,
  graph: MLGraph,
  inputs: MLNamedTensors,
  outputs: MLNamedTensors,
  { runs = 10 }: { runs?: number } = {},
): Promise<Profile> {
  positiveInteger(runs, 'profile: runs');
  const timeline = toTimeline(context, 'profile: context');
  const state = graphs.unwrap(graph, 'profile: graph');
  const addresses = state.addressesOf(timeline, inputs, outputs);
  const steps = await timeline.perform(timeSteps(state.plan, addresses, runs));
  return { steps, table: () => tabulate(steps), trace: () => traceOf(steps) };
}

function* timeSteps(plan: Plan, addresses: number[], runs: number): Generator<void, TimedStep[]> {
  const { steps } = plan.describe();
  const times = steps.map(() => new Float64Array(runs + 1));
  plan.bind(addresses);
  for (let run = 0; run <= runs; run++) {
    for (let index = 0; index < steps.length; index++) {
      const start = performance.now();
      plan.runStep(index);
      times[index][run] = performance.now() - start;
      yield;
    }
  }
  return steps.map((step, index) => {
    const ms = times[index].subarray(1).sort()[runs >> 1];
    return { ...step, ms, gflops: rate(step.flops, ms) };
  });
}

const rate = (flops: number, ms: number) => (ms > 0 ? flops / ms / 1e6 : 0);

function tabulate(steps: TimedStep[]): string {
  const sum = (key: 'ms' | 'flops') => steps.reduce((total, step) => total + step[key], 0);
  const total = { name: 'total', shapes: '', ms: sum('ms'), flops: sum('flops') };
  const rows = [
    ['step', 'shapes', 'ms', 'share', 'GFLOP/s'],
    ...[...steps, total].map(({ name, shapes, ms, flops }) => [
      name,
      shapes,
      ms.toFixed(3),
      `${((100 * ms) / total.ms || 0).toFixed(1)}%`,
      rate(flops, ms).toFixed(1),
    ]),
  ];
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  const align = (cell: string, column: number) =>
    column < 2 ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(align).join('  ')).join('\n');
}

function traceOf(steps: TimedStep[]): object {
  let clock = 0;
  const traceEvents = steps.map(({ name, ms, ...args }) => {
    const event = { name, cat: 'webnn', ph: 'X', pid: 1, tid: 1, ts: clock, dur: ms * 1000, args };
    clock += event.dur;
    return event;
  });
  return { traceEvents };
}
