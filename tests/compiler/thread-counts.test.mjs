// A process has one pool of threads, so each count needs a process of its own.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

async function digestsWith(count) {
  const script = fileURLToPath(new URL('digests.mjs', import.meta.url));
  const env = { ...process.env, WEBNN_THREADS: String(count) };
  const { threads, digests } = JSON.parse((await promisify(execFile)(process.execPath, [script], { env })).stdout);
  assert.equal(threads, count);
  return digests;
}

test('results are the same, bit for bit, on 1, 2 and 5 threads', async () => {
  const [alone, ...shared] = await Promise.all([1, 2, 5].map(digestsWith));
  const differing = Object.keys(alone).filter((seed) => shared.some((digests) => digests[seed] !== alone[seed]));
  assert.deepEqual(differing, []);
});
