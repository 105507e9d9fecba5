import assert from 'node:assert/strict';
import { test } from 'node:test';
import { OPERATORS } from './fuzz/arguments.mjs';
import { fuzz } from './fuzz/session.mjs';

const SESSIONS = 150;

test('random calls of every operator end in a result or in an error of the spec', async () => {
  const computed = new Set();
  for (let seed = 0; seed < SESSIONS; seed++) {
    const names = await fuzz(seed).catch((cause) => {
      throw new Error(`See: node tests/api/fuzz/run.mjs --seed ${seed}`, { cause });
    });
    for (const name of names) computed.add(name);
  }
  assert.deepEqual(
    OPERATORS.map(({ name }) => name).filter((name) => !computed.has(name)),
    [],
  );
});
