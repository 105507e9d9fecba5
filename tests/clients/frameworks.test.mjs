// Trained models through each framework in Chromium: the whole graph comes to us, and the outputs are its own.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { measure } from '../../bench/clients/measure.mjs';
import { launch } from '../../bench/clients/pages.mjs';
import { faultsOf } from '../../bench/clients/report.mjs';
import { ROWS } from '../../bench/clients/rows.mjs';
import { needs } from '../support/browser.mjs';
import { NEEDS_MINILM } from './hub.mjs';

/** These need nothing exported, and so no Python. */
const NAMES = [
  'ort-minilm-float32-12',
  'ort-minilm-int8-12',
  'transformers-minilm-float32-12',
  'litert-selfie',
  'litert-face',
];

describe('frameworks on the polyfill', needs('Chromium'), () => {
  let browser;
  before(async () => {
    browser = await launch({ threads: 2, simd: 'auto' });
  });
  after(() => browser.close());

  for (const name of NAMES) {
    test(name, name.includes('minilm') ? NEEDS_MINILM : {}, async () => {
      const row = ROWS.find((row) => row.name === name);
      assert.deepEqual(faultsOf({ ...row, ...(await measure(browser, row)) }), []);
    });
  }
});
