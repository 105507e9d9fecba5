// One Chromium for the tests of a file.
import { after } from 'node:test';
import { launchChromium, serve } from '../support/browser.mjs';

let launching;
after(async () => (await launching)?.close());

/** Opens a URL in a new page, which closes with the test `t`. `prepare` runs in it before its own scripts. */
export async function visit(t, url, prepare) {
  launching ??= launchChromium();
  const page = await (await launching).newPage();
  t.after(() => page.close());
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  return page;
}

/** Serves a site until the test `t` ends, and gives its origin. */
export async function host(t, site) {
  const { origin, close } = await serve(site);
  t.after(close);
  return origin;
}

/** What app/main.js computed. */
export async function outcomeOf(page) {
  await page.waitForFunction(() => 'outcome' in globalThis);
  return page.evaluate(() => globalThis.outcome);
}

export const STRICT_POLICY = { 'Content-Security-Policy': "default-src 'self' 'wasm-unsafe-eval'" };
