// The examples, as a user meets them.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, test } from 'node:test';
import { denseModel } from '../../bench/clients/dense-model.mjs';
import { picture } from '../../bench/clients/page/inputs.mjs';
import { clientSite } from '../../scripts/lib/clients.mjs';
import { inRoot } from '../../scripts/lib/project.mjs';
import { needs, openInChromium } from '../support/browser.mjs';
import { NEEDS_MINILM } from './hub.mjs';

/** Opens an example, waits for its status to be `ready`, and from then on counts its dispatches. */
async function openExample(t, name, ready) {
  const page = await openInChromium(t, { ...clientSite(), files: { '/index.html': '' } });
  page.setDefaultTimeout(120_000);
  await page.goto(new URL(name, page.url()).href);
  const status = page.getByRole('status');
  await status.filter({ hasNotText: 'Loading' }).waitFor();
  assert.match(await status.textContent(), ready);
  await page.evaluate(() => {
    const { dispatch } = MLContext.prototype;
    globalThis.dispatches = 0;
    MLContext.prototype.dispatch = function (...args) {
      globalThis.dispatches++;
      return dispatch.apply(this, args);
    };
  });
  return { page, status, dispatches: () => page.evaluate('dispatches') };
}

/** The benchmark's portrait as a PNG file. */
async function portrait(page, side) {
  const encode = ([rgb, side]) => {
    const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
    const rgba = Uint8ClampedArray.from({ length: 4 * side ** 2 }, (_, i) => (i % 4 === 3 ? 255 : rgb[i - (i >> 2)]));
    canvas.getContext('2d').putImageData(new ImageData(rgba, side), 0, 0);
    return canvas.toDataURL().split(',')[1];
  };
  const base64 = await page.evaluate(encode, [picture([1, side, side, 3], 0, 255), side]);
  return { name: 'portrait.png', mimeType: 'image/png', buffer: Buffer.from(base64, 'base64') };
}

describe('in a page', needs('Chromium'), () => {
  test('sentence search ranks by meaning, and keeps markup as text', NEEDS_MINILM, async (t) => {
    const { page, dispatches } = await openExample(t, 'sentence-search/', /^Ranked/);
    const best = page.getByRole('listitem').first();
    assert.match(await best.textContent(), /dough/);

    await page.getByLabel('Sentences').fill('Shares rose today.\n\n<b>Bake</b> the loaf until brown.');
    await page.keyboard.press('Tab');
    await best.filter({ hasNotText: 'dough' }).waitFor();
    assert.equal(await best.textContent(), '<b>Bake</b> the loaf until brown.');
    assert.equal(await dispatches(), 3);
  });

  test('background removal keeps the person, after a file that is no picture', async (t) => {
    const { page, status, dispatches } = await openExample(t, 'background-removal/', /^Choose/);
    const chooser = page.getByLabel('A picture of a person');
    await chooser.setInputFiles({ name: 'notes.png', mimeType: 'image/png', buffer: Buffer.from('text') });
    await status.filter({ hasText: 'That failed' }).waitFor();

    await chooser.setInputFiles(await portrait(page, 200));
    await status.filter({ hasText: 'Removed' }).waitFor();
    const alphaAt = (...point) =>
      page
        .locator('canvas')
        .evaluate((canvas, [x, y]) => canvas.getContext('2d').getImageData(x, y, 1, 1).data[3], point);
    assert.ok((await alphaAt(100, 85)) > 240, 'the face is opaque');
    assert.ok((await alphaAt(15, 15)) < 15, 'the corner is clear');
    assert.equal(await dispatches(), 1);
  });
});

describe('an ONNX file in Node', () => {
  const run = (...args) =>
    spawnSync(process.execPath, [inRoot('examples/onnx-file.mjs'), ...args], { encoding: 'utf8' });

  function modelFile(t, content = denseModel(4, { dimParam: 'rows' })) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'webnn-example-'));
    t.after(() => fs.rmSync(folder, { recursive: true }));
    fs.writeFileSync(path.join(folder, 'model.onnx'), content);
    return path.join(folder, 'model.onnx');
  }

  test('prints its outputs', (t) => {
    const { stdout, stderr, status } = run(modelFile(t), 'rows=3');
    assert.equal(status, 0, stderr);
    assert.match(stdout, /^y: float32 \[3, 4\], starting 0, 0, 4, 8\nA run takes/);
  });

  test('names what is wrong with its arguments', (t) => {
    for (const [args, message] of [
      [[modelFile(t)], /Give the sizes of "x": rows=N/],
      [[modelFile(t), 'rows'], /"rows" is not DIMENSION=SIZE/],
      [[modelFile(t, 'text')], /protobuf parsing failed/],
    ]) {
      const { stderr, status } = run(...args);
      assert.match(stderr, message);
      assert.equal(status, 1);
    }
  });
});
