// Makes the package's dist/ from web/ and the compiled core. As a command: node scripts/build-web.mjs [--sanitize]
import fs from 'node:fs';
import path from 'node:path';
import * as esbuild from 'esbuild';
import ts from 'typescript';
import { generateIdl } from './generate-idl.mjs';

const ROOT = path.join(import.meta.dirname, '..');
const WEB = path.join(ROOT, 'web');
const ENTRIES = ['index', 'polyfill', 'ops', 'diagnostics'];
const SIMD_VARIANTS = ['plain', 'relaxed'];
const PAGE_BYTES = 65536;

/** @param {string} variant @param {string} extension */
const corePath = (variant, extension) => path.join(ROOT, 'build', variant, `core.${extension}`);

/**
 * Finds the glue of the newest build among `variants`, and the builds that work with that glue.
 * @param {string[]} variants
 */
function findCores(variants) {
  const built = variants
    .filter((variant) => fs.existsSync(corePath(variant, 'mjs')))
    .map((variant) => ({ variant, time: fs.statSync(corePath(variant, 'mjs')).mtimeMs }))
    .sort((a, b) => b.time - a.time)
    .map(({ variant }) => ({ variant, glue: fs.readFileSync(corePath(variant, 'mjs'), 'utf8') }));
  if (built.length === 0) throw new Error('The core has not been compiled: run `npm run build`.');
  const { glue } = built[0];
  return { glue, usable: built.filter((core) => core.glue === glue).map(({ variant }) => variant) };
}

/**
 * Serves Emscripten's glue as `#glue`. The loader gives it the module, so its own URL of core.wasm is never used, and
 * is hidden from users' bundlers, which would look for that file.
 * @param {string} glue
 * @returns {esbuild.Plugin}
 */
const gluePlugin = (glue) => ({
  name: 'glue',
  setup(build) {
    build.onResolve({ filter: /^#glue$/ }, () => ({ path: 'core.mjs', namespace: 'glue' }));
    build.onLoad({ filter: /./, namespace: 'glue' }, () => ({ contents: glue.replaceAll('import.meta.url', '""') }));
  },
});

/** @param {string} outdir @param {string} glue @param {boolean} minify */
async function bundle(outdir, glue, minify) {
  const common = { bundle: true, minify, target: 'es2022', outdir };
  const worker = await esbuild.build({ ...common, entryPoints: [path.join(WEB, 'core/worker.ts')], write: false });
  const workerSource = worker.outputFiles[0].text;
  fs.writeFileSync(path.join(outdir, 'worker.js'), workerSource);

  const initialBytes = Number(/INITIAL_MEMORY ?= ?(\d+)/.exec(glue)?.[1]);
  await esbuild.build({
    ...common,
    entryPoints: ENTRIES.map((entry) => path.join(WEB, `${entry}.ts`)),
    format: 'esm',
    splitting: true,
    define: { WORKER_SOURCE: JSON.stringify(workerSource), INITIAL_PAGES: String(initialBytes / PAGE_BYTES) },
    plugins: [gluePlugin(glue)],
  });
}

/**
 * Declares the entry points, and the modules that their types reach.
 * @param {string} outdir
 */
function declareTypes(outdir) {
  const modules = new Set(ENTRIES);
  for (const name of modules) {
    const fileName = path.join(WEB, `${name}.ts`);
    const { outputText, diagnostics } = ts.transpileDeclaration(fs.readFileSync(fileName, 'utf8'), { fileName });
    if (diagnostics?.length)
      throw new Error(`${fileName}: ${ts.flattenDiagnosticMessageText(diagnostics[0].messageText, '\n')}`);
    const target = path.join(outdir, `${name}.d.ts`);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, outputText);
    for (const imported of ts.preProcessFile(outputText).importedFiles) {
      modules.add(path.join(path.dirname(name), imported.fileName.replace(/\.js$/, '')));
    }
  }
}

/**
 * Builds dist/, or with `sanitize` a second copy of the package, on the sanitizer's core, in build/sanitize/dist.
 * @param {{ sanitize?: boolean }} options
 */
export async function buildWeb({ sanitize = false } = {}) {
  const { glue, usable } = findCores(sanitize ? ['sanitize'] : SIMD_VARIANTS);
  const outdir = path.join(ROOT, sanitize ? 'build/sanitize/dist' : 'dist');
  fs.rmSync(outdir, { recursive: true, force: true });
  fs.mkdirSync(outdir, { recursive: true });

  for (const variant of SIMD_VARIANTS) {
    const source = usable.includes(variant) ? variant : usable[0];
    if (source !== variant && !sanitize)
      console.warn(`The ${variant} core is missing or stale: the ${source} one stands in.`);
    fs.copyFileSync(corePath(source, 'wasm'), path.join(outdir, `webnn-${variant}.wasm`));
  }
  generateIdl();
  await bundle(outdir, glue, !sanitize);
  if (!sanitize) declareTypes(outdir);
}

if (process.argv[1] === import.meta.filename) await buildWeb({ sanitize: process.argv.includes('--sanitize') });
