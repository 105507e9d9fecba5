// Finds case files on disk.
import fs from 'node:fs';
import path from 'node:path';

/** @param {string} file */
const looksLikeCases = (file) => /\.jsonc?$/i.test(file) || fs.readFileSync(file).includes('"tests"');

/**
 * The file itself, or the case files in a folder at any depth. A folder's hidden files are passed over, and so are
 * others, such as a README, that are not named as JSON and do not mention "tests".
 * @param {string} place
 * @param {(file: string) => void} [onPassedOver] hears of the latter
 * @returns {string[]}
 */
export function caseFilesAt(place, onPassedOver) {
  if (!fs.statSync(place, { throwIfNoEntry: false })?.isDirectory()) return [place];
  return fs
    .readdirSync(place)
    .filter((name) => !name.startsWith('.'))
    .sort()
    .map((name) => path.join(place, name))
    .flatMap((entry) => {
      if (!fs.statSync(entry, { throwIfNoEntry: false })?.isFile() || looksLikeCases(entry)) {
        return caseFilesAt(entry, onPassedOver);
      }
      onPassedOver?.(entry);
      return [];
    });
}
