// `npm start`, as a user calls it from a folder of their own.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { inRoot, root } from '../../scripts/lib/project.mjs';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'webnn-cases-'));
after(() => fs.rmSync(folder, { recursive: true }));

const negations = fs.readFileSync(inRoot('data/neg.json'), 'utf8');
const floats = (...data) => ({ shape: [data.length], data, type: 'float32' });
const FILES = {
  'good/my cases.txt': `\ufeffCode  Blame\r\n${negations.replaceAll('\n', '\r\n')}`,
  'good/deeper/neg': negations,
  'good/README.md': 'Some cases.',
  'wrong.json': JSON.stringify({
    tests: [{ name: 'neg is off', inputs: { x: floats(1, 2) }, expected: floats(-1, -2.0000005) }],
  }),
  'broken.json': '{"tests": [\n{"name": }]}',
};
for (const [name, text] of Object.entries(FILES)) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), text);
}

function start(...args) {
  const { status, stdout, stderr } = spawnSync('npm', ['start', '--silent', '--prefix', root, '--', ...args], {
    cwd: folder,
    encoding: 'utf8',
  });
  return { status, output: stdout + stderr, lastLine: stdout.trimEnd().split('\n').at(-1) };
}

test('with no arguments it replays data/, and times each operator beside a loop', () => {
  const { status, output, lastLine } = start();
  assert.deepEqual([status, lastLine], [0, '39 passed, 0 failed']);
  for (const name of ['hardSwish', 'leakyRelu', 'neg', 'prelu', 'tanh']) {
    assert.match(output, new RegExp(`^${name} +(\\d+)/\\1 +\\d+ +\\d+ +\\d+ +[\\d.]+x$`, 'm'));
  }
});

test('it replays a folder at any depth, whatever the files are called, and says what it passes over', () => {
  const { status, output, lastLine } = start('good');
  assert.deepEqual([status, lastLine], [0, '12 passed, 0 failed']);
  assert.match(output, /Passed over good\/README\.md/);
});

test('--only picks cases by name', () => {
  assert.equal(start('good', '--only', '3D').lastLine, '2 passed, 0 failed');
});

test('a wrong result shows the case, the index, both values and the distance', () => {
  const { status, output, lastLine } = start('wrong.json');
  assert.deepEqual([status, lastLine], [1, '0 passed, 1 failed']);
  assert.match(output, /FAIL wrong\.json: neg is off\n.*index 1 is -2, expected -2\.00000047\d*: 2 ULP apart/);
});

test('a broken or missing file fails, and the others still run', () => {
  const { status, output, lastLine } = start('broken.json', 'absent.json', 'good');
  assert.deepEqual([status, lastLine], [1, '12 passed, 2 failed']);
  assert.match(output, /FAIL broken\.json:2: value expected/);
  assert.match(output, /FAIL absent\.json: no such file/);
});

test('finding no case is a failure', () => {
  const { status, output } = start('good', '--only', 'no such name');
  assert.equal(status, 1);
  assert.match(output, /No case was found/);
});

test('a mistaken option gets a message without a stack', () => {
  for (const [args, message] of [
    [['--fast'], /--fast/],
    [['--simd', 'wide'], /wide/],
  ]) {
    const { status, output } = start(...args);
    assert.equal(status, 1);
    assert.match(output, message);
    assert.doesNotMatch(output, /^\s+at /m);
  }
});
