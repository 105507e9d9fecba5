// The cases in the other browser engines, on the installed files, under a strict policy, isolated and not.
// Firefox runs always. WebKit runs if WEBKIT names WebKitGTK's MiniBrowser, which needs a display (try xvfb-run).
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { readCases } from '../../build/replay.js';
import { root } from '../../scripts/lib/project.mjs';
import { BROWSERS, ISOLATED, needs } from '../support/browser.mjs';
import { caseFiles } from '../support/cases.mjs';
import { host, STRICT_POLICY } from './browser.mjs';
import { computed, createProject, withUrls } from './project.mjs';

const { dist, pathOf } = await createProject();

const caseSite = Object.fromEntries(caseFiles.map((file, index) => [`/cases/${index}.json`, fs.readFileSync(file)]));
const cases = Object.entries(caseSite).flatMap(([url, bytes]) => readCases(url, bytes)).length;

/** These browsers are not driven: the page prints its report to the console, and they pass that to standard output. */
const script = (simd) => `
  import { compute } from '/compute.js';
  import { replayFiles } from '/tests/browser/replay-files.mjs';
  const run = async () => [await compute({ simd: '${simd}' }), await replayFiles(${JSON.stringify({ urls: Object.keys(caseSite), simd })})];
  console.log('REPORT ' + encodeURIComponent(JSON.stringify(await run().catch(String))));`;

/** With no name lookups, Firefox reaches only the test's server. */
const FIREFOX_PREFERENCES = { 'devtools.console.stdout.content': true, 'network.dns.disabled': true };

function firefoxCommand(url) {
  const profile = fs.mkdtempSync(pathOf('firefox'));
  const lines = Object.entries(FIREFOX_PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  fs.writeFileSync(`${profile}/user.js`, lines.join(''));
  return [BROWSERS.Firefox, ['--headless', '--no-remote', '--profile', profile, url]];
}

const webkitCommand = (url) => [process.env.WEBKIT, ['--enable-write-console-messages-to-stdout=true', url]];

async function reportFrom([command, args], signal) {
  const browser = spawn(command, args, { stdio: ['ignore', 'pipe', 'ignore'], signal });
  const exited = once(browser, 'exit');
  try {
    for await (const line of createInterface(browser.stdout)) {
      const [, report] = /REPORT ([^\s"]+)/.exec(line) ?? [];
      if (report) return JSON.parse(decodeURIComponent(report));
    }
    throw new Error(`${command} ended with no report`);
  } finally {
    browser.kill();
    await exited;
  }
}

const ENGINES = [
  ['Firefox', firefoxCommand, needs('Firefox')],
  ...(process.env.WEBKIT ? [['WebKit', webkitCommand, {}]] : []),
];
const PAGES = [
  ['an isolated page', ISOLATED, 'auto', 2],
  ['a page that is not isolated', {}, 'plain', 1],
];

for (const [engine, commandFor, options] of ENGINES) {
  for (const [page, headers, simd, threads] of PAGES) {
    test(`${cases} cases pass in ${engine}, on ${page}`, { ...options, timeout: 240_000 }, async (t) => {
      const files = {
        ...caseSite,
        '/index.html': fs.readFileSync(pathOf('index.html')),
        '/main.js': script(simd),
        '/compute.js': withUrls('/dist'),
      };
      const site = { files, folders: { '/dist/': dist, '/': root }, headers: { ...headers, ...STRICT_POLICY } };
      const report = await reportFrom(commandFor(await host(t, site)), t.signal);
      t.diagnostic(`the ${report[1].simd} build`);
      assert.deepEqual(report, [computed(threads), { simd: report[1].simd, cases, faults: [] }]);
    });
  }
}
