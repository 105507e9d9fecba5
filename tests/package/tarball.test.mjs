// What the tarball holds: its manifest, its types and its size.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { createProject, toolPath } from './project.mjs';

const MAX_DOWNLOAD_BYTES = 250_000;

const { dist, tarball, run, pathOf } = await createProject();

test('it has no dependency and runs nothing on install', () => {
  const { packages } = JSON.parse(fs.readFileSync(pathOf('package-lock.json'), 'utf8'));
  assert.deepEqual(Object.keys(packages), ['', 'node_modules/webnn-wasm']);
  assert.ok(!packages['node_modules/webnn-wasm'].hasInstallScript);
});

test('publint is clean', () => run(toolPath('publint'), ['--strict', '--level', 'suggestion', tarball]));

// CommonJS gets the same ES modules, by Node's require(esm).
test('arethetypeswrong is clean', () => run(toolPath('attw'), [tarball, '--ignore-rules', 'cjs-resolves-to-esm']));

for (const [module, moduleResolution] of [
  ['esnext', 'bundler'],
  ['nodenext', 'nodenext'],
]) {
  test(`the types resolve under ${moduleResolution}`, () => {
    const options = ['--strict', '--noEmit', '--skipDefaultLibCheck', '--target', 'es2022'];
    return run(toolPath('tsc'), [...options, '--module', module, '--moduleResolution', moduleResolution, 'types.ts']);
  });
}

test('the scripts use nothing that a bundler, a service worker or a strict policy refuses', () => {
  for (const name of fs.readdirSync(dist).filter((file) => file.endsWith('.js'))) {
    const forbidden = /\bimport\(|\brequire\(|\bnew Function\b|\beval\(|["']node:|\bfrom ?["'][^.]/;
    assert.equal(forbidden.exec(fs.readFileSync(path.join(dist, name), 'utf8'))?.[0], undefined, name);
  }
});

for (const simd of ['plain', 'relaxed']) {
  test(`the polyfill, with the ${simd} build and its worker, is at most 250 KB gzipped`, (t) => {
    const files = new Set(['polyfill.js', 'worker.js', `webnn-${simd}.wasm`]);
    let total = 0;
    for (const name of files) {
      const bytes = fs.readFileSync(path.join(dist, name));
      for (const [imported] of String(bytes).matchAll(/chunk-\w+\.js/g)) files.add(imported);
      total += gzipSync(bytes, { level: 9 }).length;
    }
    t.diagnostic(`${total} bytes in ${files.size} files`);
    assert.ok(total <= MAX_DOWNLOAD_BYTES, `${total} bytes`);
  });
}
