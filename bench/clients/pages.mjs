// Runs the benchmark's rows in Chromium, each back end in a page of its own.
import { clientSite } from '../../scripts/lib/clients.mjs';
import { inRoot } from '../../scripts/lib/project.mjs';
import { launchChromium, serve } from '../../tests/support/browser.mjs';

const SITE = {
  ...clientSite({ '/bench/': inRoot('bench'), '/tests/': inRoot('tests') }),
  files: { '/index.html': '<!doctype html><link rel="icon" href="data:,"><script src="/import-map.js"></script>' },
};

const callInPage = async ([name, argument]) => (await import('/bench/clients/page/main.mjs'))[name](argument);

const toFloats = (base64) => new Float32Array(Uint8Array.from(Buffer.from(base64, 'base64')).buffer);

/** @param {{ threads: number, simd?: string, dump?: boolean, log?: (line: string) => void }} options */
export async function launch({ log, ...options }) {
  const [server, browser] = await Promise.all([serve(SITE), launchChromium()]);
  return {
    version: browser.version(),

    /** A row's model, ready to run on the back end 'wasm' or 'webnn'. */
    async open({ workload, settings }, { url, tokens }, backend) {
      const page = await browser.newPage();
      page.on('console', (message) => log?.(`${backend}: ${message.text()}`));
      await page.goto(server.origin);
      const call = (name, argument) => page.evaluate(callInPage, [name, argument]);
      return {
        ...(await call('open', { ...options, ...settings, workload, url, tokens, backend })),
        outputs: async () => (await call('outputs')).map(toFloats),
        time: (roundMs) => call('time', roundMs),
        graphs: () => call('graphs'),
        steps: (runs) => call('steps', runs),
        close: () => page.close(),
      };
    },

    async close() {
      await browser.close();
      server.close();
    },
  };
}
