// Each JSON case, through WebNN and the direct API.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { readCases, replay } from '../../build/replay.js';
import { root } from '../../scripts/lib/project.mjs';
import { caseFiles } from '../support/cases.mjs';
import { engines } from '../support/engines.mjs';
import { diagnostics, settings } from '../support/product.mjs';

test('the build in use is the one asked for', async () => {
  assert.match((await diagnostics.runtimeInfo()).simd, new RegExp(settings.simd.replace('auto', 'plain|relaxed')));
});

for (const file of caseFiles) {
  describe(path.relative(root, file), () => {
    for (const testCase of readCases(file, fs.readFileSync(file))) {
      test(testCase.name, async () => assert.deepEqual((await replay(testCase, engines)).faults, []));
    }
  });
}
