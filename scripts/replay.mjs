// The replayer's command line, on the package as it is built. `npm start` builds, then comes here.
import fs from 'node:fs';
import path from 'node:path';
import { getSystemErrorMap, parseArgs } from 'node:util';
import {
  CaseFileError,
  directEngine,
  LOOPS,
  readCases,
  replay,
  Score,
  speedBesideLoop,
  webnnEngine,
} from '../build/replay.js';
import { caseFilesAt } from './lib/case-files.mjs';
import { Failure, main } from './lib/command.mjs';
import { importPackage } from './lib/package.mjs';
import { fromCaller, inRoot } from './lib/project.mjs';
import { formatTable } from './lib/table.mjs';

const USAGE = `Usage: npm start -- [options] [FILE_OR_FOLDER…]
Replays case files through WebNN and the direct API; with none, those in data/, and times their operators.

  --only TEXT    only the cases whose name contains TEXT; may be given several times
  --simd BUILD   auto, plain or relaxed
  --threads N    at most N threads`;

const OPTIONS = /** @type {const} */ ({
  only: { type: 'string', multiple: true },
  simd: { type: 'string' },
  threads: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
});

const TIMED_LENGTH = 65536;

/** @param {string} file */
function shortName(file) {
  const relative = path.relative(fromCaller('.'), file);
  return relative.startsWith('../..') ? file : relative;
}

/** @param {string} file */
function readFile(file) {
  try {
    return fs.readFileSync(file);
  } catch (error) {
    const { errno = 0, message } = /** @type {NodeJS.ErrnoException} */ (error);
    throw new CaseFileError(`${shortName(file)}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  }
}

/**
 * Prints each failure as it comes.
 * @param {string[]} files
 * @param {(name: string) => boolean} isWanted
 * @param {import('../web/replay/index.js').Engine[]} engines
 */
async function replayFiles(files, isWanted, engines) {
  const score = new Score();
  for (const file of files) {
    try {
      for (const testCase of readCases(shortName(file), readFile(file)).filter(({ name }) => isWanted(name))) {
        const outcome = await replay(testCase, engines);
        score.addCase(testCase, outcome);
        if (outcome.faults.length === 0) continue;
        console.log([`FAIL ${shortName(file)}: ${testCase.name}`, ...outcome.faults].join('\n     '));
      }
    } catch (error) {
      if (!(error instanceof CaseFileError)) throw error;
      score.addBrokenFile();
      console.log(`FAIL ${error.message}`);
    }
  }
  return score;
}

/**
 * @param {Score} score
 * @param {import('../web/replay/index.js').ElementwiseOps} [ops] to time the operators too
 */
async function printTable(score, ops) {
  const rows = [['operator', 'passed', 'worst ULP', ...(ops ? ['wasm', 'JS loop', 'speed-up'] : [])]];
  for (const [name, { passed, total, worstUlp }] of score.bySubject) {
    const row = [name, `${passed}/${total}`, worstUlp];
    if (ops && Object.hasOwn(LOOPS, name)) {
      const { wasm, javaScript } = await speedBesideLoop(ops, name, TIMED_LENGTH, { alpha: 0.1, beta: 0.5 });
      row.push(Math.round(wasm / 1e6), Math.round(javaScript / 1e6), `${(wasm / javaScript).toFixed(1)}x`);
    }
    rows.push(row);
  }
  console.log(`\n${formatTable(rows)}\n`);
  if (ops) console.log(`Speeds are millions of elements a second, on ordinary arrays of ${TIMED_LENGTH} floats.`);
}

await main(async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: OPTIONS });
  if (values.help) return console.log(USAGE);
  const { webnn, loadOps, diagnostics } = await importPackage(values);
  const ops = await loadOps().catch((/** @type {Error} */ error) => Promise.reject(new Failure(error.message)));

  const isTour = positionals.length === 0;
  const files = (isTour ? [inRoot('data')] : positionals.map(fromCaller)).flatMap((place) =>
    caseFilesAt(place, (file) => console.log(`Passed over ${shortName(file)}: it has no "tests".`)),
  );
  const isWanted = (/** @type {string} */ name) => values.only?.some((text) => name.includes(text)) ?? true;
  const score = await replayFiles(files, isWanted, [await webnnEngine(webnn), directEngine(ops)]);

  if (score.bySubject.size > 0) await printTable(score, isTour ? ops : undefined);
  const { simd, threads } = await diagnostics.runtimeInfo();
  console.log(`Each case ran through WebNN and the direct API: ${simd} SIMD, up to ${threads} thread(s).`);
  if (score.passed + score.failed === 0) console.log('No case was found.');
  console.log(String(score));
  if (score.failed > 0 || score.passed === 0) process.exitCode = 1;
});
