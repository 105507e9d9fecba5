// Replays cases, and keeps the score.
import { type Case, subjectOf } from './case.js';
import { compare } from './compare.js';
import type { Engine } from './engines.js';
import type { Tensor } from './tensor.js';

export interface Outcome {
  /** The largest error of any element; 0 for a case that is judged by absolute error. */
  worstUlp: number;
  /** One line for each wrong output or thrown error. The case passed if there is none. */
  faults: string[];
}

/** Runs a case on each engine, and checks every output. */
export async function replay(testCase: Case, engines: readonly Engine[]): Promise<Outcome> {
  const { expected, tolerance, checkZeroSign } = testCase;
  let worstUlp = 0;
  const enginesByFault = new Map<string, string[]>();
  for (const engine of engines) {
    const note = (fault: string) => enginesByFault.set(fault, [...(enginesByFault.get(fault) ?? []), engine.name]);
    try {
      const results = await engine.run(testCase, [...expected.keys()]);
      for (const [name, listing] of expected) {
        const { worst, fault } = compare(results.get(name) as Tensor, listing, tolerance, checkZeroSign);
        if (tolerance.metric === 'ULP') worstUlp = Math.max(worstUlp, worst);
        if (fault) note(`"${name}" ${fault}`);
      }
    } catch (error) {
      note(String(error));
    }
  }
  return { worstUlp, faults: [...enginesByFault].map(([fault, names]) => `through ${names.join(' and ')}, ${fault}`) };
}

export class Score {
  passed = 0;
  failed = 0;
  readonly bySubject = new Map<string, { passed: number; total: number; worstUlp: number }>();

  addCase(testCase: Case, { worstUlp, faults }: Outcome): void {
    const isPass = faults.length === 0;
    this[isPass ? 'passed' : 'failed']++;
    const before = this.bySubject.get(subjectOf(testCase)) ?? { passed: 0, total: 0, worstUlp: 0 };
    this.bySubject.set(subjectOf(testCase), {
      passed: before.passed + Number(isPass),
      total: before.total + 1,
      worstUlp: Math.max(before.worstUlp, worstUlp),
    });
  }

  /** A file that cannot be read counts as one failure. */
  addBrokenFile(): void {
    this.failed++;
  }

  toString(): string {
    return `${this.passed} passed, ${this.failed} failed`;
  }
}
