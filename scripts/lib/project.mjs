// Where the project's files are.
import fs from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '../..');

/** More cases, which tests replay if they are there. */
export const SHARED_CASES = '../shared/cases';

/** @param {string[]} parts */
export const inRoot = (...parts) => path.resolve(root, ...parts);

/**
 * A path as the user typed it: npm starts scripts in the project's root, wherever it was called.
 * @param {string} name
 */
export const fromCaller = (name) => path.resolve(process.env.INIT_CWD ?? '', name);

/** What is hidden, installed or built. */
const NOT_SOURCE = /^(\..*|node_modules|generated|build|dist)$/;

/**
 * The source files in these folders of the project, at any depth, as sorted paths from its root with forward slashes.
 * @param {string[]} folders
 * @returns {string[]}
 */
export function filesIn(...folders) {
  return folders
    .filter((folder) => fs.existsSync(inRoot(folder)))
    .flatMap((folder) => fs.readdirSync(inRoot(folder), { withFileTypes: true }))
    .filter(({ name }) => !NOT_SOURCE.test(name))
    .flatMap((entry) => {
      const place = path.join(entry.parentPath, entry.name);
      return entry.isDirectory() ? filesIn(place) : path.relative(root, place).replaceAll(path.sep, '/');
    })
    .sort();
}

/**
 * The files that a command line names, themselves or by a folder, as paths from the project's root.
 * @param {string[]} names
 */
export const filesNamed = (names) =>
  names
    .map(fromCaller)
    .flatMap((place) =>
      fs.existsSync(place) && fs.statSync(place).isDirectory() ? filesIn(place) : path.relative(root, place),
    );
