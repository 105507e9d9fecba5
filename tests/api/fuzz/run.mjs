// A long run of random sessions, best on the sanitizer's build:
//   WEBNN_DIST=build/sanitize/dist node tests/api/fuzz/run.mjs --minutes 60 [--from SEED]
// Each batch has a process of its own, so that a trap or a hang is reported with its seed and the run goes on.
// `--seed SEED` runs one session, and shows its calls.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { inspect, parseArgs } from 'node:util';
import { fuzz } from './session.mjs';

const BATCH_SESSIONS = 200;
const HANG_MS = 300_000;

const text = { type: 'string' };
const { values } = parseArgs({ options: { minutes: text, from: text, seed: text, batch: text } });

async function runBatch(first) {
  for (let seed = first; seed < first + BATCH_SESSIONS; seed++) {
    fs.writeSync(1, `${seed}\n`);
    await fuzz(seed);
  }
}

function runFor(minutes, first) {
  const end = Date.now() + minutes * 60_000;
  let seed = first;
  let faults = 0;
  while (Date.now() < end) {
    const command = [import.meta.filename, '--batch', seed];
    const { status, signal, stdout, stderr } = spawnSync(process.execPath, command, {
      encoding: 'utf8',
      timeout: HANG_MS,
    });
    const last = Number(stdout.trim().split('\n').at(-1) || seed);
    if (status !== 0) {
      faults++;
      const lines = stderr.split('\n').filter((line) => line && line.length < 400);
      console.log(`Seed ${last}: ${signal ? 'a hang' : lines.slice(0, 16).join('\n')}\n`);
    }
    seed = last + 1;
  }
  console.log(`${seed - first} sessions, ${faults} faults`);
  process.exitCode = faults > 0 ? 1 : 0;
}

const show = (name, args = '') =>
  fs.writeSync(1, `${name} ${inspect(args, { depth: 4, maxArrayLength: 8, compact: true, breakLength: Infinity })}\n`);

if (values.seed) await fuzz(Number(values.seed), show);
else if (values.batch) await runBatch(Number(values.batch));
else runFor(Number(values.minutes ?? 1), Number(values.from ?? 0));
