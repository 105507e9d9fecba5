import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { readCases, replay } from '../../build/replay.js';
import { inRoot } from '../../scripts/lib/project.mjs';
import { engines } from '../support/engines.mjs';

test('the case files in docs/cases.md pass', async () => {
  const blocks = [...fs.readFileSync(inRoot('docs/cases.md'), 'utf8').matchAll(/^```json\n(.*?)^```/gms)];
  const cases = blocks.flatMap(([, json]) => readCases('docs/cases.md', Buffer.from(json)));
  assert.equal(cases.length, 2);
  for (const testCase of cases) assert.deepEqual((await replay(testCase, engines)).faults, []);
});
