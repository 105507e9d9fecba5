// The benchmark's judge of outputs must be able to say no.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { agreement } from '../../bench/clients/agreement.mjs';

const outputs = (...lists) => lists.map((list) => Float32Array.from(list));

test('float32 outputs agree within 1e-4 of the largest value of each', () => {
  const own = outputs([100, 0], [1, 0]);
  assert.equal(agreement(outputs([100, 0.009], [1, 0]), own).holds, true);
  assert.equal(agreement(outputs([100, 0], [1, 0.009]), own).holds, false);
  assert.equal(agreement(outputs([100, NaN], [1, 0]), own).holds, false);
  assert.throws(() => agreement(outputs([100], [1, 0]), own), /lengths/);
});

test('quantised outputs are at most 1.25 times as far from float32', () => {
  const holds = (ours) => agreement(outputs(ours), outputs([1, 4]), outputs([1, 0])).holds;
  assert.deepEqual(
    [
      [4, 4],
      [4, 4.1],
      [NaN, 0],
    ].map(holds),
    [true, false, false],
  );
});
