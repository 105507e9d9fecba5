// Finds the tools of environment.yml, and installs those that are missing into the project's own conda environment.
import fs from 'node:fs';
import path from 'node:path';
import { announce, Failure, outputOf, programsNamed, run } from './command.mjs';
import { inRoot } from './project.mjs';

const LOCAL = inRoot('.toolchain');

/** The environment that the tools run in. */
export const toolEnv = {
  ...process.env,
  PATH: [path.join(LOCAL, 'bin'), process.env.PATH].join(path.delimiter),
  // conda-forge's Emscripten comes with a Binaryen that is too old to link at -O3.
  EM_BINARYEN_ROOT: inRoot('node_modules/binaryen'),
};

/**
 * The first program of this name whose version is at least major.minor.
 * @param {string} name
 * @param {number} major
 */
function findProgram(name, major, minor = 0) {
  return programsNamed(name, toolEnv.PATH).find((program) => {
    const [, x, y] = /(\d+)\.(\d+)\.\d+/.exec(outputOf(program, ['--version'], toolEnv)) ?? [];
    return Number(x) > major || (Number(x) === major && Number(y) >= minor);
  });
}

/** The installation prefix that holds nlohmann/json: the parent of a folder on PATH. */
function findJson() {
  return toolEnv.PATH.split(path.delimiter)
    .map((folder) => path.resolve(folder, '..'))
    .find((prefix) => fs.existsSync(path.join(prefix, 'share/cmake/nlohmann_json')));
}

/** By conda package: how to find it, and what to ask for. */
const TOOLS = {
  emscripten: { find: () => findProgram('emcc', 4), title: 'Emscripten 4 or later' },
  nlohmann_json: { find: findJson, title: 'nlohmann/json (apt: nlohmann-json3-dev; brew: nlohmann-json)' },
  cmake: { find: () => findProgram('cmake', 3, 25), title: 'CMake 3.25 or later' },
  ninja: { find: () => findProgram('ninja', 1), title: 'Ninja' },
  // The first Node with relaxed SIMD.
  nodejs: { find: () => findProgram('node', 22), title: 'Node 22 or later' },
  'clang-tools': { find: () => findProgram('clang-tidy', 21), title: 'clang-format and clang-tidy 21' },
};

/** @typedef {keyof typeof TOOLS} Tool */

/** @param {Tool} tool */
export const findTool = (tool) => TOOLS[tool].find();

/** @param {Tool[]} missing */
async function install(missing) {
  const [conda] = ['micromamba', 'mamba', 'conda'].flatMap((name) => programsNamed(name));
  if (!conda) {
    throw new Failure(
      `Not found on PATH: ${missing.map((tool) => TOOLS[tool].title).join(', ')}.\n` +
        'Install that, or install micromamba, mamba or conda and it will be fetched into .toolchain/ for you.',
    );
  }

  const listed = fs.readFileSync(inRoot('environment.yml'), 'utf8').split('dependencies:')[1];
  const specs = [...listed.matchAll(/- (([\w-]+)\S*)/g)]
    .filter(([, , name]) => missing.includes('emscripten') || missing.some((tool) => tool === name))
    .map(([, spec]) => spec);
  announce(`Installing into .toolchain/ with ${path.basename(conda)}: ${specs.join(' ')}`);
  const verb = fs.existsSync(path.join(LOCAL, 'conda-meta')) ? 'install' : 'create';
  await run(conda, [verb, '--yes', '--prefix', LOCAL, '--override-channels', '--channel', 'conda-forge', ...specs]);
}

/**
 * Where each of these tools is, once the missing ones are installed. Without Emscripten, all of environment.yml is.
 * @param {Tool[]} tools
 * @returns {Promise<string[]>}
 */
export async function requireTools(...tools) {
  const found = tools.map(findTool);
  const missing = tools.filter((_, index) => !found[index]);
  if (missing.length > 0) await install(missing);
  return tools.map((tool, index) => {
    const place = found[index] ?? findTool(tool);
    if (!place)
      throw new Failure(`${TOOLS[tool].title} does not run from .toolchain/: delete that folder, and try again.`);
    return place;
  });
}

/**
 * Copies nlohmann/json to a prefix of its own, and returns that. Its real prefix may be /usr, whose other headers are
 * the host's and must not reach a WebAssembly build.
 * @param {string} prefix
 */
export function isolateJson(prefix) {
  const isolated = inRoot('build/nlohmann_json');
  for (const folder of ['include/nlohmann', 'share/cmake/nlohmann_json']) {
    fs.cpSync(path.join(prefix, folder), path.join(isolated, folder), {
      recursive: true,
      force: false,
      dereference: true,
    });
  }
  return isolated;
}
