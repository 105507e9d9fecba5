// The frameworks that run on WebNN. They are large, so examples/ installs them apart from the other packages.
import fs from 'node:fs';
import { build } from './build.mjs';
import { announce, attempt, run } from './command.mjs';
import { MODELS } from './hub.mjs';
import { dist } from './package.mjs';
import { inRoot } from './project.mjs';
import { ISOLATED } from './server.mjs';
import { findTool } from './toolchain.mjs';

/** Builds what has changed, and installs the locked frameworks unless that was done since the lock file changed. */
export async function prepareClients() {
  await build();
  const changed = (/** @type {string} */ file) => fs.statSync(inRoot(file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed('examples/node_modules/.package-lock.json') >= changed('examples/package-lock.json')) return;
  announce('Installing the frameworks into examples/node_modules');
  // Their install scripts only download native binaries, which nothing here uses.
  await run('npm', ['ci', '--prefix', inRoot('examples'), '--ignore-scripts', '--no-audit', '--no-fund']);
}

/**
 * Runs Node, and takes on its failure. A newer one is preferred: Node 20 is very slow to exit after ONNX Runtime ran.
 * @param {string[]} args
 */
export async function runNode(...args) {
  if (!(await attempt(findTool('nodejs') ?? process.execPath, args, { stdio: 'inherit' }))) process.exitCode = 1;
}

/**
 * A site with the files of examples/ at its root, and the models under /models/.
 * @param {Record<string, string>} [folders] more folders, which come first
 * @returns {import('./server.mjs').Site}
 */
export const clientSite = (folders) => ({
  folders: { ...folders, '/node_modules/webnn-wasm/dist/': dist, '/models/': MODELS, '/': inRoot('examples') },
  headers: ISOLATED,
});
