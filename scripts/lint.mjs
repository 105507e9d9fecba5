// npm run lint [-- [--fix] FILE_OR_FOLDER…]
// Biome and tsc for the scripts and TypeScript; the layer rule, clang-format and clang-tidy for C++.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { buildReplayer } from './lib/build.mjs';
import { announce, attempt, Failure, main, outputOf } from './lib/command.mjs';
import { installPackages } from './lib/dependencies.mjs';
import { layerViolations } from './lib/layers.mjs';
import { filesIn, filesNamed, inRoot } from './lib/project.mjs';
import { isolateJson, requireTools, toolEnv } from './lib/toolchain.mjs';

/** @typedef {(files: string[], fix: boolean) => Promise<boolean>} Linter */

/** @type {Linter} */
const biome = (files, fix) =>
  attempt(inRoot('node_modules/.bin/biome'), [
    'check',
    '--error-on-warnings',
    fix ? '--write' : '--diagnostic-level=warn',
    ...files,
  ]);

/** @type {Linter} */
async function tsc() {
  (await import('./generate-idl.mjs')).generateIdl();
  await buildReplayer();
  return attempt(inRoot('node_modules/.bin/tsc'), ['--strict', '--noEmit']);
}

/** @type {Linter} */
async function layers(files) {
  const violations = files.flatMap((file) => layerViolations(file, fs.readFileSync(inRoot(file), 'utf8')));
  for (const violation of violations) console.error(violation);
  return violations.length === 0;
}

/** @type {Linter} */
async function clangFormat(files, fix) {
  const [tidy] = await requireTools('clang-tools');
  return attempt(path.join(path.dirname(tidy), 'clang-format'), [
    ...(fix ? ['-i'] : ['--dry-run', '--Werror']),
    ...files,
  ]);
}

/** @type {Linter} */
async function clangTidy(files) {
  const [tidy, emcc, json] = await requireTools('clang-tools', 'emscripten', 'nlohmann_json');
  const sysroot = path.join(outputOf(path.join(path.dirname(emcc), 'em-config'), ['CACHE'], toolEnv).trim(), 'sysroot');
  // Asking for the flags makes a new Emscripten unpack its headers.
  if (!fs.existsSync(sysroot)) outputOf(emcc, ['--cflags'], toolEnv);
  const flags = [
    ...['--no-default-config', '--target=wasm32-unknown-emscripten', `--sysroot=${sysroot}`, '-std=c++23'],
    ...['-msimd128', '-mrelaxed-simd', '-matomics', '-fwasm-exceptions', '-Isrc', '-I.'],
    ...[
      '-isystem',
      `${sysroot}/include/c++/v1`,
      '-isystem',
      `${sysroot}/include/compat`,
      '-isystem',
      `${isolateJson(json)}/include`,
    ],
  ];

  const queue = files.values();
  let isClean = true;
  const drainQueue = async () => {
    for (const file of queue) {
      if (!(await attempt(tidy, ['--quiet', file, '--', ...flags, '-fno-caret-diagnostics']))) isClean = false;
    }
  };
  await Promise.all(Array.from({ length: os.availableParallelism() }, drainQueue));
  return isClean;
}

/** Each linter with the files that it is for. clang-tidy sees a header through the files that include it. */
const LINTERS = [
  { name: 'Biome', files: /\.(m?js|ts|json|css)$/, lint: biome },
  { name: 'tsc', files: /^(web|scripts)\/.*\.(ts|mjs)$/, lint: tsc },
  { name: 'layers', files: /\.(cpp|h)$/, lint: layers },
  { name: 'clang-format', files: /\.(cpp|h)$/, lint: clangFormat },
  { name: 'clang-tidy', files: /\.cpp$/, lint: clangTidy },
];

await main(async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { fix: { type: 'boolean' } } });
  await installPackages();
  const files =
    positionals.length > 0
      ? filesNamed(positionals)
      : [
          ...filesIn('src', 'bindings', 'web', 'scripts', 'tests', 'bench', 'examples'),
          'biome.json',
          'package.json',
          'tsconfig.json',
        ];

  const failed = [];
  for (const linter of LINTERS) {
    const own = files.filter((file) => linter.files.test(file));
    if (own.length === 0) continue;
    announce(`${linter.name}: ${own.length} files`);
    if (!(await linter.lint(own, values.fix ?? false))) failed.push(linter.name);
  }
  if (failed.length > 0) throw new Failure(`Not clean: ${failed.join(', ')}. --fix mends the formatting.`);
});
