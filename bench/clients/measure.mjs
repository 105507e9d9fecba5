// Runs one row on both back ends.
import { agreement } from './agreement.mjs';

async function ownOutputs(browser, row) {
  const page = await browser.open(row, await row.model(), 'wasm');
  return page.outputs().finally(page.close);
}

/** Each page's quickest round. A page holds its own clock, so that driving it costs nothing. */
async function takeTurns(pages, { rounds, roundMs }) {
  const best = pages.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (const [index, page] of pages.entries()) best[index] = Math.min(best[index], await page.time(roundMs));
  }
  return best;
}

/** `timing` asks for both back ends' times, and `profileRuns` asks for the time of each of our steps. */
export async function measure(browser, row, { timing, profileRuns } = {}) {
  const model = await row.model();
  const float32 = row.float32 ? await ownOutputs(browser, row.float32) : model.reference;
  const pages = await Promise.all(['wasm', 'webnn'].map((backend) => browser.open(row, model, backend)));
  const [own, ours] = pages;
  try {
    const result = {
      model,
      agreement: agreement(await ours.outputs(), await own.outputs(), float32),
      graphs: await ours.graphs(),
      isWhole: ours.isWhole,
    };
    if (timing) [result.ownMs, result.ourMs] = await takeTurns(pages, timing);
    if (profileRuns) result.steps = await ours.steps(profileRuns);
    return result;
  } finally {
    for (const page of pages) await page.close();
  }
}
