// Finding the toolchain, in a copy of the scripts whose PATH holds nothing but stand-ins.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { inRoot } from '../../scripts/lib/project.mjs';

const FIND_BUILD_TOOLS = `
  import { main } from './scripts/lib/command.mjs';
  import { requireTools } from './scripts/lib/toolchain.mjs';
  await main(() => requireTools('emscripten', 'cmake', 'nlohmann_json'));`;

const EMCC = { emcc: 'echo "emcc (Emscripten gcc/clang-like replacement) 4.0.9"' };
const OLD_EMCC = { emcc: 'echo "emcc (Emscripten gcc/clang-like replacement) 3.1.6"' };
const CMAKE = { cmake: 'echo "cmake version 3.25.1"' };
const MAMBA = { mamba: 'echo "mamba was asked to $*"; /bin/mkdir -p .toolchain/share/cmake/nlohmann_json' };

/** @param programs shell scripts, by name */
function findBuildTools(t, programs, { hasJson = false } = {}) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'webnn-toolchain-'));
  t.after(() => fs.rmSync(cwd, { recursive: true }));
  for (const name of ['scripts/lib', 'environment.yml'])
    fs.cpSync(inRoot(name), path.join(cwd, name), { recursive: true });
  const PATH = path.join(cwd, 'usr/bin');
  fs.mkdirSync(PATH, { recursive: true });
  if (hasJson) fs.mkdirSync(path.join(cwd, 'usr/share/cmake/nlohmann_json'), { recursive: true });
  for (const [name, script] of Object.entries(programs))
    fs.writeFileSync(path.join(PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const { status, stderr } = spawnSync(process.execPath, ['--input-type=module'], {
    cwd,
    env: { PATH },
    input: FIND_BUILD_TOOLS,
    encoding: 'utf8',
  });
  return { status, stderr };
}

test('tools on PATH are used, and nothing is installed', (t) => {
  assert.deepEqual(findBuildTools(t, { ...EMCC, ...CMAKE, ...MAMBA }, { hasJson: true }), { status: 0, stderr: '' });
});

test('beside an Emscripten on PATH, only what is missing is installed', (t) => {
  const { status, stderr } = findBuildTools(t, { ...EMCC, ...CMAKE, ...MAMBA });
  assert.equal(status, 0);
  assert.match(stderr, /mamba was asked to create .*\.toolchain .*conda-forge nlohmann_json=[\d.]+\n/);
});

test('with too old an Emscripten, the whole environment is asked for', (t) => {
  const { stderr } = findBuildTools(t, { ...OLD_EMCC, ...CMAKE, ...MAMBA });
  assert.match(stderr, /mamba was asked to create .* emscripten=4.* nodejs.* clang-tools/);
});

test('with no way to install, two lines say what to get', (t) => {
  const { status, stderr } = findBuildTools(t, CMAKE, { hasJson: true });
  assert.equal(status, 1);
  assert.match(stderr, /^Not found on PATH: Emscripten 4 or later\.\n.*micromamba, mamba or conda.*\n$/);
});
