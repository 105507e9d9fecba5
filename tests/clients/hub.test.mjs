// Getting models, from a stand-in for the hub.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { serve } from '../../scripts/lib/server.mjs';

test('a model is fetched once, and a failure says where to put it and leaves nothing', async (t) => {
  const hub = await serve({ files: { '/owner/name/resolve/main/onnx/model.onnx': 'weights' } });
  t.after(hub.close);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'webnn-models-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  Object.assign(process.env, { HF_ENDPOINT: hub.origin, WEBNN_MODELS: folder });
  const { fromHub, NotServed } = await import('../../scripts/lib/hub.mjs');

  const file = await fromHub('owner/name', 'onnx/model.onnx');
  assert.equal(fs.readFileSync(file, 'utf8'), 'weights');
  await assert.rejects(fromHub('owner/name', 'onnx/other.onnx'), NotServed);

  hub.close();
  assert.equal(await fromHub('owner/name', 'onnx/model.onnx'), file);
  await assert.rejects(fromHub('owner/name', 'onnx/other.onnx'), /Cannot reach .*\nPut that file at .*other\.onnx/);
  assert.deepEqual(fs.readdirSync(path.dirname(file)), ['model.onnx']);
});
