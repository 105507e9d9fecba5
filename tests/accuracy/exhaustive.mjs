// Tries all 2³² floats on the named functions, on the package as it is built. `npm run accuracy` builds, then comes here.
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { Failure, main } from '../../scripts/lib/command.mjs';
import { importPackage } from '../../scripts/lib/package.mjs';
import { BOUNDS } from './bounds.mjs';
import { BATCH, describeWorst, Meter } from './measure.mjs';

const CORE = ['neg', 'leakyRelu', 'prelu', 'hardSwish', 'tanh'];

const USAGE = `Usage: npm run accuracy -- [--simd plain|relaxed] [all | FUNCTION…]
By default: both builds, and ${CORE.join(', ')}. The functions: ${Object.keys(BOUNDS).join(', ')}.`;

const OPTIONS = {
  simd: { type: 'string', multiple: true, default: ['plain', 'relaxed'] },
  help: { type: 'boolean', short: 'h' },
};

/** A worker of its own loads the build that it wants, and lets the engine specialise the loop for one reference. */
async function measureInWorker(name, simd) {
  const [worst] = await once(new Worker(new URL(import.meta.url), { workerData: { name, simd } }), 'message').catch(
    (error) => Promise.reject(new Failure(error.message)),
  );
  return { simd, worst };
}

async function measureAll({ name, simd }) {
  const { loadOps } = await importPackage({ simd, threads: '1' });
  const meter = new Meter(await loadOps(), name);
  for (let first = 0; first < 2 ** 32; first += BATCH) meter.tryBits(first, 1);
  return meter.worst;
}

async function command() {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: OPTIONS });
  if (values.help) return console.log(USAGE);
  const named = positionals.flatMap((name) => (name === 'all' ? Object.keys(BOUNDS) : name));
  const unknown = named.find((name) => !Object.hasOwn(BOUNDS, name));
  if (unknown) throw new Failure(`There is no bound for "${unknown}".\n${USAGE}`);

  const tally = { passed: 0, failed: 0 };
  for (const name of named.length > 0 ? named : CORE) {
    for (const { simd, worst } of await Promise.all(values.simd.map((build) => measureInWorker(name, build)))) {
      const verdict = worst.ulps <= BOUNDS[name] ? 'passed' : 'failed';
      tally[verdict]++;
      const error = { 0: 'exact', 0.5: 'correctly rounded' }[worst.ulps] ?? `${worst.ulps.toFixed(3)} ULP`;
      const place = worst.ulps > 0.5 ? `: ${describeWorst(worst)}` : '';
      console.log(`${verdict}  ${name.padEnd(10)}  ${simd.padEnd(7)}  ${error}${place}`);
    }
  }
  console.log(`${tally.passed} passed, ${tally.failed} failed`);
  if (tally.failed > 0) process.exitCode = 1;
}

if (isMainThread) await main(command);
else parentPort.postMessage(await measureAll(workerData));
