// From a fresh clone to a built package, doing only the work that is due.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { announce, run } from './command.mjs';
import { installPackages } from './dependencies.mjs';
import { filesIn, inRoot } from './project.mjs';
import { findTool, isolateJson, requireTools, toolEnv } from './toolchain.mjs';

/** The variants that ship, in dist/. */
export const RELEASE_VARIANTS = ['plain', 'relaxed'];

/** @param {string} variant */
export const distOf = (variant) => inRoot(variant === 'sanitize' ? 'build/sanitize/dist' : 'dist');

/** @param {string} variant */
const stampOf = (variant) => inRoot('build', variant, 'sources.sha256');

/** A digest of all that the package is built from. */
function hashSources() {
  const hash = createHash('sha256');
  const files = ['CMakeLists.txt', 'package.json', ...filesIn('src', 'bindings', 'web', 'scripts')];
  for (const file of files) hash.update(file).update(fs.readFileSync(inRoot(file)));
  return hash.digest('hex');
}

/** @param {string} variant */
async function compile(variant) {
  const [emcc, cmake, json] = await requireTools('emscripten', 'cmake', 'nlohmann_json');
  const folder = inRoot('build', variant);
  const options = { env: toolEnv };

  announce(`Compiling the ${variant} build`);
  if (!['build.ninja', 'Makefile'].some((file) => fs.existsSync(path.join(folder, file)))) {
    const ninja = findTool('ninja');
    const configure = [
      ...['--fresh', '--log-level=WARNING', '-S', '.', '-B', folder, `-DWEBNN_VARIANT=${variant}`],
      ...(ninja ? ['-G', 'Ninja', `-DCMAKE_MAKE_PROGRAM=${ninja}`] : ['-G', 'Unix Makefiles']),
      `-Dnlohmann_json_DIR=${isolateJson(json)}/share/cmake/nlohmann_json`,
    ];
    await run(path.join(path.dirname(emcc), 'emcmake'), [cmake, ...configure], options);
  }
  await run(cmake, ['--build', folder, '--parallel', String(os.availableParallelism())], options);
}

/**
 * Bundles a TypeScript entry point that is no part of the package, for browsers and Node alike.
 * @param {string} entry
 * @param {string} outfile
 * @param {import('esbuild').BuildOptions} [options]
 */
export async function bundle(entry, outfile, options) {
  const esbuild = await import('esbuild');
  await esbuild.build({
    entryPoints: [inRoot(entry)],
    outfile: inRoot(outfile),
    bundle: true,
    mainFields: ['module', 'main'],
    format: 'esm',
    ...options,
  });
}

/** Makes build/replay.js, which scripts, tests and benchmarks import. */
export async function buildReplayer() {
  await bundle('web/replay/index.ts', 'build/replay.js');
  fs.writeFileSync(inRoot('build/replay.d.ts'), "export * from '../web/replay/index.js';\n");
}

/**
 * Builds these variants into their packages, and the replayer.
 * @param {string[]} variants
 */
export async function build(variants = RELEASE_VARIANTS) {
  await installPackages();
  const sources = hashSources();
  const isCurrent = (/** @type {string} */ variant) =>
    [distOf(variant), stampOf(variant)].every(fs.existsSync) && fs.readFileSync(stampOf(variant), 'utf8') === sources;
  const stale = variants.filter((variant) => !isCurrent(variant));
  if (stale.length === 0) return;

  for (const variant of stale) await compile(variant);
  announce('Bundling the package');
  const { buildWeb } = await import('../build-web.mjs');
  for (const sanitize of new Set(stale.map((variant) => variant === 'sanitize'))) await buildWeb({ sanitize });
  await buildReplayer();
  for (const variant of stale) fs.writeFileSync(stampOf(variant), sources);
}
