// npm test [-- [--sanitize] FILE_OR_FOLDER…]: builds what has changed, then runs the tests.
import fs from 'node:fs';
import os from 'node:os';
import { parseArgs } from 'node:util';
import { BROWSERS, whyMissing } from './lib/browsers.mjs';
import { build, distOf, RELEASE_VARIANTS } from './lib/build.mjs';
import { announce, attempt, Failure, main, outputOf } from './lib/command.mjs';
import { filesIn, filesNamed, inRoot, SHARED_CASES } from './lib/project.mjs';
import { requireTools } from './lib/toolchain.mjs';

/** These tests run on each build. The others run once, and choose their builds themselves. */
const PER_BUILD = /^tests\/(cases|operators|api|compiler|accuracy)\//;

/** What the sanitizer build, which is many times slower, runs unless others are named. */
const SANITIZED = ['cases/replay', 'operators/limits', 'api/direct', 'api/fuzz', 'api/timeline'].map(
  (name) => `tests/${name}.test.mjs`,
);

/** These download large frameworks and models, so they have a command of their own. */
const CLIENTS = 'tests/clients/';

/** @typedef {{ title: string, node: string, files: string[], env?: Record<string, string> }} Run */

/** What this machine cannot test. @type {string[]} */
const leftOut = [];

async function findNewerNode() {
  try {
    return await requireTools('nodejs');
  } catch (error) {
    if (!(error instanceof Failure) || process.env.CI) throw error;
    leftOut.push('the relaxed build in Node: it needs Node 22 or later on PATH');
    return [];
  }
}

/**
 * The plain build on this Node, and both builds on one that has relaxed SIMD.
 * @param {string[]} files
 * @returns {Promise<Run[]>}
 */
async function releaseRuns(files) {
  const newer = await findNewerNode();
  const nodes = new Set([process.execPath, ...newer].map((node) => fs.realpathSync(node)));
  const pairs = [...[...nodes].map((node) => [node, 'plain']), ...newer.map((node) => [node, 'relaxed'])];
  const perBuild = files.filter((file) => PER_BUILD.test(file));
  return [
    ...pairs.map(([node, simd]) => ({ title: `the ${simd} build`, node, files: perBuild, env: { WEBNN_SIMD: simd } })),
    {
      title: 'browsers, packaging, tools and docs',
      node: process.execPath,
      files: files.filter((file) => !PER_BUILD.test(file)),
    },
  ];
}

/**
 * @param {Run} run
 * @returns {Promise<[boolean, string]>} whether it passed, and a line for the summary
 */
async function execute({ title, node, files, env }) {
  const name = `${title}, on Node ${outputOf(node, ['--version']).trim()}`;
  announce(`Testing ${name}`);
  const start = Date.now();
  const args = ['--test', '--test-reporter=spec', `--test-concurrency=${os.availableParallelism()}`, ...files];
  const passed = await attempt(node, args, { stdio: ['ignore', 1, 2], env: { ...process.env, ...env } });
  return [passed, `${passed ? '✔ passed' : '✖ FAILED'}: ${name} (${Math.round((Date.now() - start) / 1000)} s)`];
}

await main(async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { sanitize: { type: 'boolean' } } });
  const usual = filesIn('tests').filter((file) => !file.startsWith(CLIENTS));
  const candidates = positionals.length > 0 ? filesNamed(positionals) : values.sanitize ? SANITIZED : usual;
  const files = candidates.filter((file) => file.endsWith('.test.mjs'));
  if (files.length === 0) throw new Failure(`No *.test.mjs file in ${positionals.join(', ')}.`);

  await build(values.sanitize ? ['sanitize'] : RELEASE_VARIANTS);
  const sanitized = { WEBNN_SIMD: 'plain', WEBNN_DIST: distOf('sanitize') };
  const runs = values.sanitize
    ? [{ title: 'the sanitizer build', node: process.execPath, files, env: sanitized }]
    : await releaseRuns(files);
  const results = [];
  for (const run of runs.filter(({ files }) => files.length > 0)) results.push(await execute(run));

  if (positionals.length === 0) leftOut.push(`${CLIENTS}: run \`npm run test:clients\``);
  if (!fs.existsSync(inRoot(SHARED_CASES))) leftOut.push(`the cases in ${SHARED_CASES}: there is no such folder`);
  for (const name of /** @type {const} */ (['Chromium', 'Firefox'])) {
    if (!BROWSERS[name]) leftOut.push(`the tests in ${name}: ${whyMissing(name)}`);
  }
  console.log(['', ...results.map(([, line]) => line), ...leftOut.map((what) => `- left out: ${what}`)].join('\n'));
  if (results.some(([passed]) => !passed)) process.exitCode = 1;
});
