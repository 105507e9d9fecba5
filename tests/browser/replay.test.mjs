// The JSON cases in Chromium, on both builds, in a window and in a worker.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { readCases } from '../../build/replay.js';
import { root } from '../../scripts/lib/project.mjs';
import { ISOLATED, needs, openInChromium } from '../support/browser.mjs';
import { caseFiles } from '../support/cases.mjs';

const files = Object.fromEntries(caseFiles.map((file, index) => [`/cases/${index}.json`, fs.readFileSync(file)]));
const cases = Object.entries(files).flatMap(([url, bytes]) => readCases(url, bytes)).length;
const site = { files: { ...files, '/index.html': '<!doctype html>' }, folders: { '/': root }, headers: ISOLATED };

/** These run in the page. */
const SCOPES = {
  window: async (request) => (await import('/tests/browser/replay-files.mjs')).replayFiles(request),
  worker: (request) =>
    new Promise((resolve, reject) => {
      const worker = new Worker('/tests/browser/replay-worker.mjs', { type: 'module' });
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
      worker.postMessage(request);
    }),
};

for (const simd of ['plain', 'relaxed']) {
  for (const [scope, replayThere] of Object.entries(SCOPES)) {
    test(`${cases} cases pass in a Chromium ${scope}, on the ${simd} build`, needs('Chromium'), async (t) => {
      const page = await openInChromium(t, site);
      assert.deepEqual(await page.evaluate(replayThere, { urls: Object.keys(files), simd }), {
        simd,
        cases,
        faults: [],
      });
    });
  }
}
