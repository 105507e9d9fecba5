// The installed package through bundlers, with threads. Built pages are served under a strict policy.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { ISOLATED, needs } from '../support/browser.mjs';
import { host, outcomeOf, STRICT_POLICY, visit } from './browser.mjs';
import { computed, createProject } from './project.mjs';

const { folder, dist, pathOf } = await createProject();
const chromium = needs('Chromium');

async function checkBuilt(t, output, { policy = STRICT_POLICY, folders = {}, prepare } = {}) {
  if (!fs.existsSync(pathOf(output, 'index.html'))) fs.copyFileSync(pathOf('index.html'), pathOf(output, 'index.html'));
  const origin = await host(t, {
    folders: { ...folders, '/app/': pathOf(output) },
    headers: { ...ISOLATED, ...policy },
  });
  assert.deepEqual(await outcomeOf(await visit(t, `${origin}/app/`, prepare)), computed(2));
}

/** Vite's settings, with a logger that keeps its complaints. */
function viteSettings() {
  const complaints = [];
  const keep = (message) => complaints.push(message);
  const customLogger = { ...vite.createLogger('silent'), warn: keep, warnOnce: keep, error: keep };
  return { complaints, settings: { root: folder, configFile: false, logLevel: 'warn', customLogger } };
}

test("Vite's dev server", chromium, async (t) => {
  const { complaints, settings } = viteSettings();
  const server = await vite.createServer({ ...settings, server: { host: '127.0.0.1', port: 0, headers: ISOLATED } });
  t.after(() => server.close());
  await server.listen();
  assert.deepEqual(await outcomeOf(await visit(t, server.resolvedUrls.local[0])), computed(2));
  assert.deepEqual(complaints, []);
});

test("Vite's minified build", chromium, async (t) => {
  const { complaints, settings } = viteSettings();
  await vite.build({ ...settings, base: '/app/', build: { outDir: 'vite' } });
  assert.deepEqual(complaints, []);
  await checkBuilt(t, 'vite');
});

test('webpack', chromium, async (t) => {
  const settings = { mode: 'production', context: folder, entry: './main.js', output: { path: pathOf('webpack') } };
  const stats = await promisify(webpack)({ ...settings, performance: false });
  assert.equal(stats.toString('errors-warnings'), 'webpack compiled successfully');
  await checkBuilt(t, 'webpack');
});

for (const format of ['esm', 'iife']) {
  test(`esbuild's ${format} format, with wasmUrl`, chromium, async (t) => {
    await esbuild.build({
      entryPoints: [pathOf('main.js')],
      outdir: pathOf(format),
      bundle: true,
      minify: true,
      format,
    });
    const prepare = () => Object.assign(globalThis, { settings: { wasmUrl: '/wasm' } });
    await checkBuilt(t, format, { policy: {}, folders: { '/wasm/': dist }, prepare });
  });
}
