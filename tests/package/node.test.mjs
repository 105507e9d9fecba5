// The installed package in Node. Each script must also end by itself, with its workers running.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { filesIn, inRoot } from '../../scripts/lib/project.mjs';
import { findTool } from '../../scripts/lib/toolchain.mjs';
import { computed, createProject, toolPath } from './project.mjs';

const { dist, pathOf, run, write } = await createProject();

const report = (expression) => `Promise.resolve(${expression}).then((value) => console.log(JSON.stringify(value)))`;

async function evaluate(source, { node = process.execPath, type = 'module', flags = [] } = {}) {
  return JSON.parse(await run(node, [...flags, `--input-type=${type}`, '--eval', source]));
}

const IMPORT = "import { compute } from './compute.js';";

for (const [name, node] of [
  ['this Node', process.execPath],
  ["the toolchain's Node", findTool('nodejs')],
]) {
  const skip = !node && 'there is none';
  test(`import, in ${name}`, { skip }, async () => {
    assert.deepEqual(await evaluate(IMPORT + report('compute()'), { node }), computed(2));
  });

  test(`require, in ${name}`, { skip }, async () => {
    const requires = ['', '/ops', '/polyfill', '/diagnostics']
      .map((entry) => `require('webnn-wasm${entry}');`)
      .join('');
    const source = requires + report("require('./compute.js').compute()");
    assert.deepEqual(await evaluate(source, { node, type: 'commonjs' }), computed(2));
  });
}

test('in a worker thread', async () => {
  write('thread.js', IMPORT + report('compute()'));
  const source = "new (require('worker_threads').Worker)('./thread.js', { execArgv: [] })";
  assert.deepEqual(await evaluate(source, { type: 'commonjs' }), computed(2));
});

test('importing, as a server that renders pages does, loads nothing and starts nothing', async () => {
  const source = `
    const globals = () => Object.getOwnPropertyNames(globalThis);
    const before = globals();
    const added = () => globals().filter((name) => !before.includes(name) && name !== 'navigator');
    globalThis.WebAssembly = undefined;
    await Promise.all(['', '/ops', '/diagnostics'].map((entry) => import('webnn-wasm' + entry)));
    const byExports = added();
    await import('webnn-wasm/polyfill');
    ${report('[byExports, added().sort()]')}`;
  const interfaces = ['GPUDevice', 'ML', 'MLContext', 'MLGraph', 'MLGraphBuilder', 'MLOperand', 'MLTensor'];
  assert.deepEqual(await evaluate(source), [[], interfaces]);
});

test('no listener is added to the process', async () => {
  const source = `
    const listeners = () => process.eventNames().map((name) => String(name) + process.listenerCount(name));
    const before = listeners();
    await (await import('./compute.js')).compute();
    ${report('listeners().filter((listener) => !before.includes(listener))')}`;
  assert.deepEqual(await evaluate(source), []);
});

test('where workers are forbidden, there is one thread', async () => {
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
  const flags = [permission, '--allow-fs-read=*'];
  assert.deepEqual(await evaluate(IMPORT + report('compute()'), { flags }), computed(1));
});

test('a missing file is named, and wasmUrl may then give a path', async () => {
  fs.cpSync(dist, pathOf('moved #1'), { recursive: true });
  const source = `${IMPORT}
    const { message } = await compute({ wasmUrl: 'nowhere' }).catch((error) => error);
    ${report("[message, await compute({ wasmUrl: 'moved #1' })]")}`;
  const [message, outcome] = await evaluate(source);
  assert.match(message, /nowhere\/webnn-\w+\.wasm.*no such file.*configure\(\{ wasmUrl \}\)/);
  assert.deepEqual(outcome, computed(2));
});

test('Vitest, with fake timers', async () => {
  write(
    'compute.test.js',
    `${IMPORT}
    test('computes', async () => {
      vi.useFakeTimers();
      expect(await compute()).toEqual(${JSON.stringify(computed(2))});
    });`,
  );
  assert.match(await run(toolPath('vitest'), ['run', '--globals', '--no-color', '--testTimeout=0']), /1 passed/);
});

for (const page of ['README.md', ...filesIn('docs')].filter((file) => file.endsWith('.md'))) {
  const blocks = [...fs.readFileSync(inRoot(page), 'utf8').matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
  // One that needs another package is tested with that package, and one that imports nothing is a fragment.
  const examples = blocks.filter(
    (code) => /'webnn-wasm/.test(code) && !/(from|import) '(?!webnn-wasm|node:)/.test(code),
  );
  for (const [index, code] of examples.entries()) {
    test(`example ${index + 1} of ${page} runs`, () => run(process.execPath, ['--input-type=module', '--eval', code]));
  }
}
