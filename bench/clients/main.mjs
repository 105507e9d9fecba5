// The command line of the frameworks' benchmark, on the package as it is built.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { BROWSERS, whyMissing } from '../../scripts/lib/browsers.mjs';
import { announce, Failure, main } from '../../scripts/lib/command.mjs';
import { fromCaller } from '../../scripts/lib/project.mjs';
import { measure } from './measure.mjs';
import { launch } from './pages.mjs';
import { decodingTable, faultsOf, megabytes, profileTable, resultTable, summary } from './report.mjs';
import { ROWS } from './rows.mjs';
import { memoryOverSessions } from './sessions.mjs';

const SESSIONS = 'ort-sessions';

const USAGE = `Usage: npm run bench:clients -- [options]

  --only REGEX   only the rows whose name matches
  --threads N    for both back ends; 1 by default
  --simd BUILD   auto, plain or relaxed
  --quick        fewer and shorter rounds
  --profile      also prints the time of our steps, summed by name
  --dump FOLDER  saves each row's graphs there, as text
  --verbose      shows what the frameworks log

The rows: ${[...ROWS.map(({ name }) => name), SESSIONS].join(', ')}`;

const OPTIONS = {
  only: { type: 'string', default: '' },
  threads: { type: 'string', default: '1' },
  simd: { type: 'string', default: 'auto' },
  quick: { type: 'boolean' },
  profile: { type: 'boolean' },
  dump: { type: 'string' },
  verbose: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
};

function toRegExp(text) {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new Failure(`--only: ${error.message}`);
  }
}

function saveDump(folder, { name, graphs }) {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, `${name}.txt`), graphs.map(({ dump }) => dump).join('\n\n'));
}

async function measureRows(rows, { threads, simd, quick, profile, dump, verbose }) {
  if (!BROWSERS.Chromium) throw new Failure(whyMissing('Chromium'));
  for (const row of rows) await row.model();
  const browser = await launch({
    threads: Number(threads),
    simd,
    dump: Boolean(dump),
    log: verbose ? console.error : undefined,
  });
  console.log(`${os.cpus()[0].model}, Chromium ${browser.version}, ${threads} thread(s)\n`);
  const timing = quick ? { rounds: 3, roundMs: 100 } : { rounds: 8, roundMs: 250 };
  const results = [];
  try {
    for (const row of rows) {
      announce(row.name);
      const result = { ...row, ...(await measure(browser, row, { timing, profileRuns: profile && timing.rounds })) };
      if (profile) console.log(`${profileTable(result)}\n`);
      if (dump) saveDump(fromCaller(dump), result);
      results.push(result);
    }
  } finally {
    await browser.close();
  }
  return results;
}

await main(async () => {
  const { values } = parseArgs({ options: OPTIONS });
  if (values.help) return console.log(USAGE);
  if (!/^[1-9]\d*$/.test(values.threads)) throw new Failure(`--threads takes a count, not "${values.threads}".`);
  const only = toRegExp(values.only);
  const rows = ROWS.filter(({ name }) => only.test(name));
  if (rows.length === 0 && !only.test(SESSIONS)) throw new Failure(`No row matches "${values.only}".\n${USAGE}`);

  const results = rows.length > 0 ? await measureRows(rows, values) : [];
  const decoders = results.filter(({ workload }) => workload === 'onnxDecoder');
  const counted = results.filter(({ isAside }) => !isAside);
  const faults = results.flatMap((result) => faultsOf(result).map((fault) => `${result.name}: ${fault}`));

  if (results.length > 0) console.log(`${resultTable(results)}\n`);
  if (decoders.length > 0) console.log(`${decodingTable(decoders)}\n`);
  for (const note of new Set(results.flatMap(({ note, model }) => [note, model.note]).filter(Boolean)))
    console.log(note);
  if (only.test(SESSIONS)) {
    announce(SESSIONS);
    const { early, late, holds } = await memoryOverSessions();
    console.log(`Our memory is ${megabytes(early)} after 20 ONNX Runtime sessions, and ${megabytes(late)} after 200.`);
    if (!holds) faults.push(`${SESSIONS}: the memory grew by more than 10%`);
  }
  if (counted.length > 0) console.log(summary(counted));
  if (faults.length > 0) throw new Failure(faults.join('\n'));
});
