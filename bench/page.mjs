// node bench/page.mjs [start-up | held [NETWORK]]: in Chromium, the time from import to a first result beside the peers',
// and how long heavy graphs hold the main thread. It uses the built package.
import { setTimeout as delay } from 'node:timers/promises';
import { root } from '../scripts/lib/project.mjs';
import { formatTable } from '../scripts/lib/table.mjs';
import { ISOLATED, launchChromium, serve } from '../tests/support/browser.mjs';
import { tanhOnnx, tanhTflite } from './tanh-models.mjs';

const START_UP_ROUNDS = 5;
/** Lets the browser finish opening one page and closing another. */
const SETTLE_MS = 400;
const IMPORTS = { '@litertjs/wasm-utils': '/node_modules/@litertjs/wasm-utils/dist/index.js' };

const files = {
  '/index.html': `<!doctype html><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`,
  '/tanh.onnx': tanhOnnx(),
  '/tanh.tflite': tanhTflite(),
};

const browser = await launchChromium();

/** Calls a function of bench/page-scenes.mjs in a new page, with empty caches. */
async function inNewPage(headers, scene, argument) {
  const server = await serve({ files, folders: { '/': root }, headers });
  const page = await browser.newPage();
  await page.goto(server.origin);
  await delay(SETTLE_MS);
  const call = async ([name, value]) => (await import('/bench/page-scenes.mjs'))[name](value);
  const result = await page.evaluate(call, [scene, argument]);
  await page.close();
  server.close();
  return result;
}

async function startUp() {
  const times = { 'webnn-wasm': [], 'ONNX Runtime Web': [], 'LiteRT.js': [] };
  for (let round = 0; round < START_UP_ROUNDS; round++) {
    for (const [engine, list] of Object.entries(times)) list.push(await inNewPage({}, 'startUp', engine));
  }
  const medians = Object.values(times).map((list) => list.sort((a, b) => a - b)[START_UP_ROUNDS >> 1]);
  const rows = Object.keys(times).map((engine, row) => [
    engine,
    medians[row].toFixed(0),
    (medians[row] / medians[0]).toFixed(1),
  ]);
  return [['from import to a first result', 'ms', 'times ours'], ...rows];
}

async function held(only) {
  const rows = [['main thread held, at most', 'building, ms', 'running, ms', 'a run, ms', 'cost of yielding']];
  for (const network of only ? [only] : ['ResNet-50', 'matmul 4096']) {
    for (const [page, headers] of [
      ['not isolated', {}],
      ['isolated', ISOLATED],
    ]) {
      const { building, running, run, cost } = await inNewPage(headers, 'held', network);
      rows.push([
        `${network}, ${page}`,
        ...[building, running, run].map((ms) => ms.toFixed(0)),
        `${(100 * cost).toFixed(1)}%`,
      ]);
    }
  }
  return rows;
}

const PARTS = { 'start-up': startUp, held };
const [part, network] = process.argv.slice(2);
for (const measure of part ? [PARTS[part]] : Object.values(PARTS))
  console.log(`${formatTable(await measure(network))}\n`);
await browser.close();
