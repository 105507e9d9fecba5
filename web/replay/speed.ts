// Timing, for the command line, the benchmarks and the demo.
import { LOOPS, type LoopName } from './loops.js';

/** Does the work to be timed, `count` times over. */
export type Batch = (count: number) => unknown;

export const repeated =
  (call: () => unknown): Batch =>
  (count) => {
    for (let i = 0; i < count; i++) call();
  };

async function timeBatch(batch: Batch, count: number): Promise<number> {
  const start = performance.now();
  await batch(count);
  return performance.now() - start;
}

/**
 * Milliseconds for one repetition of each contender. They take turns, so that a busy machine slows all alike, and the
 * quickest round counts, since noise only ever adds time.
 */
export async function race(contenders: readonly Batch[], { rounds = 7, roundMs = 4 } = {}): Promise<number[]> {
  const runners = contenders.map((batch) => ({ batch, count: 1, best: Infinity }));
  for (let round = 0; round < rounds; round++) {
    for (const runner of runners) {
      // The count can grow in any round, as the engine optimises the code.
      let elapsed = await timeBatch(runner.batch, runner.count);
      while (elapsed < roundMs) {
        runner.count *= 2;
        elapsed = await timeBatch(runner.batch, runner.count);
      }
      runner.best = Math.min(runner.best, elapsed / runner.count);
    }
  }
  return runners.map(({ best }) => best);
}

/** The part of the direct API that has a loop to be compared with. */
export type ElementwiseOps = Record<LoopName, (...args: unknown[]) => unknown>;

export interface Coefficients {
  alpha: number;
  beta: number;
}

/** A direct call that does what the loop of the same name does. */
export function directCall(
  ops: ElementwiseOps,
  name: LoopName,
  x: Float32Array,
  out: Float32Array,
  { alpha, beta }: Coefficients,
) {
  const options = { alpha, beta, out };
  const slope = Float32Array.of(alpha);
  return name === 'prelu' ? () => ops.prelu(x, slope, options) : () => ops[name](x, options);
}

/** Values between −8 and 8, in an order that a branch predictor cannot learn. */
export const scatteredValues = (length: number) => new Float32Array(length).map(() => 16 * Math.random() - 8);

/** Elements a second, on ordinary arrays, for the direct API and for a JavaScript loop. */
export async function speedBesideLoop(ops: ElementwiseOps, name: LoopName, length: number, coefficients: Coefficients) {
  const [x, y] = [scatteredValues(length), new Float32Array(length)];
  const loop = () => LOOPS[name](x, y, coefficients.alpha, coefficients.beta);
  const times = await race([directCall(ops, name, x, y, coefficients), loop].map(repeated));
  const [wasm, javaScript] = times.map((ms) => (1000 * length) / ms) as [number, number];
  return { wasm, javaScript };
}
