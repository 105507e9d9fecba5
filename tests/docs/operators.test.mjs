import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { PAGE_FILE, page } from './operator-page.mjs';

test('docs/operators.md is what `node tests/docs/operator-page.mjs` would write', () => {
  assert.equal(fs.readFileSync(PAGE_FILE, 'utf8'), page);
});
