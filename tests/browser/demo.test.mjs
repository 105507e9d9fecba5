// The demo page, used as a visitor would.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildDemoSite } from '../../scripts/lib/demo-site.mjs';
import { ISOLATED, needs, openInChromium } from '../support/browser.mjs';

const folders = { '/': await buildDemoSite() };

async function openDemo(t, site, pageOptions) {
  const page = await openInChromium(t, { folders, ...site }, pageOptions);
  await page.locator('#runtime', { hasNotText: 'Loading' }).waitFor();
  return page;
}

test('the demo plots, measures and replays', needs('Chromium'), async (t) => {
  const page = await openDemo(t, { headers: ISOLATED });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  const curve = () => page.getAttribute('#curve path', 'd');
  assert.match(await page.textContent('#runtime'), /^relaxed SIMD build · \d+ threads?$/);

  await t.test('each operator has a curve and an error', async () => {
    for (const chip of await page.locator('#operators label').all()) {
      await chip.click();
      assert.ok((await page.textContent('#call')).startsWith(`ops.${await chip.textContent()}(x`));
      assert.match(await page.textContent('#worst'), /at most \d+\.\d\d ULP/);
      assert.match(await curve(), /^M[\d.,Le-]{10000,}$/);
    }
  });

  await t.test('a slider changes the curve', async () => {
    await page.locator('#operators').getByText('leakyRelu').click();
    const before = await curve();
    await page.getByRole('slider', { name: 'alpha' }).fill('-0.3');
    assert.equal(await page.textContent('#call'), 'ops.leakyRelu(x, { alpha: -0.3 })');
    assert.match(await page.textContent('#worst'), /at most 0\.([0-4]\d|50) ULP/);
    assert.notEqual(await curve(), before);
  });

  await t.test('every row gets a speed', async () => {
    await page.click('#measure');
    await page.locator('#speeds tr:last-child', { hasText: '×' }).waitFor();
    for (const ratio of await page.locator('#speeds strong').allTextContents()) assert.match(ratio, /^\d+\.\d×$/);
  });

  await t.test('the samples pass', async () => {
    await page.click('#samples');
    await page.getByText('39 passed, 0 failed').waitFor();
    assert.equal(await page.$eval('#progress', (progress) => progress.position), 1);
  });

  await t.test('dropped files that fail say why, and their text stays text', async () => {
    const floats = (value) => ({ shape: [1], data: [value], type: 'float32' });
    const wrong = JSON.stringify({
      tests: [{ name: 'neg <img src=x>', inputs: { x: floats(1) }, expected: floats(-2) }],
    });
    await page.evaluate(
      (texts) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of Object.entries(texts)) dataTransfer.items.add(new File([text], name));
        document.querySelector('#drop').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      },
      { 'broken.txt': '{\n"tests": [}', 'wrong.json': wrong },
    );
    await page.getByText('0 passed, 2 failed').waitFor();
    const [broken, failed] = await page.locator('#failures li').allTextContents();
    assert.match(broken, /broken\.txt:2: /);
    assert.match(failed, /wrong\.json: neg <img src=x>.*index 0 is -1, expected -2: 8388608 ULP apart/);
  });

  assert.deepEqual(errors, []);
});

test('the demo fits a phone, and runs on one thread without isolation', needs('Chromium'), async (t) => {
  const page = await openDemo(t, {}, { viewport: { width: 360, height: 740 } });
  assert.match(await page.textContent('#runtime'), /1 thread$/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test('the demo says why it cannot load', needs('Chromium'), async (t) => {
  const page = await openDemo(t, { files: { '/webnn-wasm/webnn-relaxed.wasm': '<!doctype html>' } });
  assert.match(await page.textContent('#runtime.failed'), /webnn-relaxed\.wasm/);
});
