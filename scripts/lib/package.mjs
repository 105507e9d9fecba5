// The built package, for scripts, tests and benchmarks. Where they do not choose, the environment does:
//   WEBNN_SIMD     auto (the default), plain or relaxed
//   WEBNN_THREADS  a count; by default the package chooses
//   WEBNN_DIST     the package's folder: dist (the default), or build/sanitize/dist
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Failure } from './command.mjs';
import { inRoot } from './project.mjs';

export const dist = inRoot(process.env.WEBNN_DIST ?? 'dist');

/** @param {'index' | 'polyfill' | 'ops' | 'diagnostics'} name */
export const entryUrl = (name) => pathToFileURL(path.join(dist, `${name}.js`)).href;

/**
 * Imports the entry points, and configures them.
 * @param {{ simd?: string, threads?: string }} [choices] as a command line gives them
 */
export async function importPackage({ simd = process.env.WEBNN_SIMD, threads = process.env.WEBNN_THREADS } = {}) {
  const [webnn, { loadOps }, diagnostics] = await Promise.all(
    /** @type {const} */ (['index', 'ops', 'diagnostics']).map((name) => import(entryUrl(name))),
  );
  const settings = { simd: simd ?? 'auto', ...(threads && { threads: Number(threads) }) };
  try {
    webnn.configure(settings);
  } catch (error) {
    throw new Failure(/** @type {Error} */ (error).message);
  }
  return { webnn, loadOps, diagnostics, settings };
}
