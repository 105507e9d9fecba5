// The cases in the other browser engines, on the installed files, under a strict policy, isolated and not.
// Firefox runs always. WebKit runs if WEBKIT names WebKitGTK's MiniBrowser, which needs a display (try xvfb-run).
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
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

/** These browsers are not driven: the page reports by going to another server, which no policy forbids. */
const script = (simd, reportUrl) => `
  import { compute } from '/compute.js';
  import { replayFiles } from '/tests/browser/replay-files.mjs';
  const run = async () => [await compute({ simd: '${simd}' }), await replayFiles(${JSON.stringify({ urls: Object.keys(caseSite), simd })})];
  location = '${reportUrl}' + encodeURIComponent(JSON.stringify(await run().catch(String)));`;

function firefoxCommand(url) {
  const profile = fs.mkdtempSync(pathOf('firefox'));
  // With no name lookups, Firefox reaches only the test's servers.
  fs.writeFileSync(`${profile}/user.js`, 'user_pref("network.dns.disabled", true);');
  return [BROWSERS.Firefox, ['--headless', '--no-remote', '--profile', profile, url]];
}

const webkitCommand = (url) => [process.env.WEBKIT, [url]];

async function reportFrom(t, commandFor, siteFor) {
  const listener = http.createServer({ maxHeaderSize: 1 << 22 });
  t.after(() => listener.close().closeAllConnections());
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const origin = await host(t, siteFor(`http://127.0.0.1:${listener.address().port}/`));
  const browser = spawn(...commandFor(origin), { stdio: 'ignore' });
  const exited = once(browser, 'exit');
  try {
    const [{ url }] = await once(listener, 'request', { signal: t.signal });
    return JSON.parse(decodeURIComponent(url.slice(1)));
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
      const report = await reportFrom(t, commandFor, (reportUrl) => ({
        files: {
          ...caseSite,
          '/index.html': fs.readFileSync(pathOf('index.html')),
          '/main.js': script(simd, reportUrl),
          '/compute.js': withUrls('/dist'),
        },
        folders: { '/dist/': dist, '/': root },
        headers: { ...headers, ...STRICT_POLICY },
      }));
      t.diagnostic(`the ${report[1].simd} build`);
      assert.deepEqual(report, [computed(threads), { simd: report[1].simd, cases, faults: [] }]);
    });
  }
}
