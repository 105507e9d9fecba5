// A user's project: a new folder outside the checkout, with the packed tarball installed and app/ copied in.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after } from 'node:test';
import { promisify } from 'node:util';
import { inRoot, root } from '../../scripts/lib/project.mjs';

/** A process that has not ended by then is being kept alive, or hangs. */
const PATIENCE_MS = 240_000;

/** What is left out of a child's environment, so that it is neither a test of this run nor a script of this package. */
const INHERITED_BY_MISTAKE = /^(NODE_TEST_CONTEXT|npm_(package|lifecycle)_.*|npm_config_local_prefix)$/;

export const toolPath = (name) => inRoot('node_modules/.bin', name);

/** What app/compute.js reports when all is well. */
export const computed = (threads) => ({ correct: true, threads });

/** app/compute.js for a page with no bundler: its imports become URLs under `base`. */
export const withUrls = (base) =>
  fs
    .readFileSync(path.join(import.meta.dirname, 'app/compute.js'), 'utf8')
    .replace(/'webnn-wasm(\/\w+)?'/g, (_, entry = '/index') => `'${base}${entry}.js'`);

export async function createProject() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'webnn user ')));
  after(() => fs.rmSync(folder, { recursive: true, force: true }));

  /** Runs a command in the project, and gives what it printed. It must succeed. */
  async function run(command, args, { env: extra, ...options } = {}) {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED_BY_MISTAKE.test(name)));
    try {
      const settings = { cwd: folder, env: { ...env, ...extra }, timeout: PATIENCE_MS, ...options };
      return (await promisify(execFile)(command, args, settings)).stdout;
    } catch (error) {
      throw new Error(`${error.message}${error.stdout}`);
    }
  }

  const pathOf = (...parts) => path.join(folder, ...parts);
  const write = (name, text) => fs.writeFileSync(pathOf(name), text);

  fs.cpSync(path.join(import.meta.dirname, 'app'), folder, { recursive: true });
  write('package.json', JSON.stringify({ private: true, type: 'module' }));
  await run('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], { cwd: root });
  const tarball = pathOf(fs.readdirSync(folder).find((name) => name.endsWith('.tgz')));
  await run('npm', ['install', '--offline', '--no-audit', '--no-fund', tarball]);
  return { folder, tarball, dist: pathOf('node_modules/webnn-wasm/dist'), pathOf, write, run };
}
