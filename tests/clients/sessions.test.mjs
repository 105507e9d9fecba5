import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryOverSessions } from '../../bench/clients/sessions.mjs';

test("ONNX Runtime's released sessions give our memory back", async () => {
  const { early, late, holds } = await memoryOverSessions();
  assert.ok(holds, `${early} bytes after 20 sessions, and ${late} after 200`);
});
