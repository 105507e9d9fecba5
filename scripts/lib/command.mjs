// Running other programs, and being one. Progress goes to stderr, so stdout holds only a script's results.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { root } from './project.mjs';

/** A failure that the user can act on, shown without a stack. */
export class Failure extends Error {}

/** @param {string} text */
export const announce = (text) => console.error(`▸ ${text}`);

/**
 * Runs a script's body, and turns a Failure or a mistake on the command line into a message and exit code 1.
 * @param {() => Promise<void>} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    if (!(error instanceof Failure || String(code).startsWith('ERR_PARSE_ARGS'))) throw error;
    console.error(message);
    process.exitCode = 1;
  }
}

/**
 * Runs a program in the project's root, by default with its output shown as progress.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<boolean>} whether it succeeded
 */
export async function attempt(program, args, options) {
  const [code] = await once(spawn(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }), 'close');
  return code === 0;
}

/** @type {(...call: Parameters<typeof attempt>) => Promise<void>} */
export async function run(program, args, options) {
  if (!(await attempt(program, args, options))) throw new Failure(`Failed: ${[program, ...args].join(' ')}`);
}

/**
 * What a program prints, or nothing if it cannot be started.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export const outputOf = (program, args, env) => spawnSync(program, args, { encoding: 'utf8', env }).stdout ?? '';

/**
 * Every program of this name on a search path, in order.
 * @param {string} name
 */
export const programsNamed = (name, searchPath = process.env.PATH ?? '') =>
  searchPath
    .split(path.delimiter)
    .map((folder) => path.resolve(folder, name))
    .filter((file) => fs.existsSync(file) && fs.statSync(file).isFile());
