// The browsers that tests drive: found on PATH, or named by the environment variables CHROMIUM and FIREFOX.
import { programsNamed } from './command.mjs';

/** @param {string[]} names */
const firstOnPath = (...names) => names.flatMap((name) => programsNamed(name)).at(0);

export const BROWSERS = {
  Chromium: process.env.CHROMIUM ?? firstOnPath('chromium', 'chromium-browser', 'google-chrome'),
  Firefox: process.env.FIREFOX ?? firstOnPath('firefox-esr', 'firefox'),
};

/** @param {keyof typeof BROWSERS} name */
export const whyMissing = (name) => `${name} is not on PATH, and ${name.toUpperCase()} does not name it`;
