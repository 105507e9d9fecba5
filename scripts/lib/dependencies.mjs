// The npm packages. Until installPackages() has run, a script may import nothing from them.
import fs from 'node:fs';
import { announce, run } from './command.mjs';
import { inRoot } from './project.mjs';

/** @param {string} file */
const readJson = (file) => (fs.existsSync(inRoot(file)) ? JSON.parse(fs.readFileSync(inRoot(file), 'utf8')) : {});

/** Installs the locked development dependencies, unless they are there. */
export async function installPackages() {
  const locked = readJson('package-lock.json').packages;
  const isCurrent = Object.keys(readJson('package.json').devDependencies)
    .map((name) => `node_modules/${name}`)
    .every((folder) => readJson(`${folder}/package.json`).version === locked[folder].version);
  if (isCurrent) return;

  announce('Installing the npm packages');
  // Without --ignore-scripts npm would run `prepare`, which comes back here. The rest overrides what an outer npm
  // command, such as `npm pack --dry-run`, passes down through the environment.
  const flags = ['--ignore-scripts', '--include=dev', '--no-dry-run', '--no-json', '--no-audit', '--no-fund'];
  await run('npm', ['install', '--no-save', ...flags]);
}
