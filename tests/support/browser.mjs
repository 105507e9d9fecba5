// For tests that need a browser.
import { chromium } from 'playwright-core';
import { BROWSERS, whyMissing } from '../../scripts/lib/browsers.mjs';
import { serve } from '../../scripts/lib/server.mjs';

export { ISOLATED, serve } from '../../scripts/lib/server.mjs';
export { BROWSERS };

/** Options for test() or describe(): skips where 'Chromium' or 'Firefox' is missing, but in CI fails. */
export function needs(name) {
  if (BROWSERS[name]) return {};
  if (process.env.CI) throw new Error(whyMissing(name));
  return { skip: whyMissing(name) };
}

export const launchChromium = () =>
  chromium.launch({
    executablePath: BROWSERS.Chromium,
    args: ['--disable-background-networking', '--disable-component-update'],
  });

/** Serves a site, and gives a new Chromium's page at its root. Both close when the test `t` ends. */
export async function openInChromium(t, site, pageOptions) {
  const server = await serve(site);
  t.after(server.close);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage(pageOptions);
  await page.goto(server.origin);
  return page;
}
