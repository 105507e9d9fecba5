// Draws the chart of docs/performance.md from the yardstick's JSON: node bench/chart.mjs RESULTS.json > docs/networks.svg
import fs from 'node:fs';

/** @typedef {{ name: string } & Record<'ort' | 'litert' | 'product', { ms: number }>} Row */

const ENGINES = /** @type {const} */ ([
  { key: 'ort', label: 'ONNX Runtime Web', color: '#b8bcc4' },
  { key: 'litert', label: 'LiteRT.js', color: '#6f7683' },
  { key: 'product', label: 'webnn-wasm', color: '#1f6feb' },
]);
const [LEFT, TOP, WIDTH, BAR, GAP] = [150, 56, 440, 13, 14];
const ROW = ENGINES.length * BAR + GAP;

/** @type {Row[]} */
const rows = JSON.parse(fs.readFileSync(process.argv[2] ?? 0, 'utf8'));

/** @type {(row: Row, key: 'ort' | 'litert' | 'product') => number} */
const speed = (row, key) => Math.min(row.ort.ms, row.litert.ms) / row[key].ms;
const scale = WIDTH / Math.max(...rows.map((row) => speed(row, 'product')));

/** @type {(x: number, y: number, words: string) => string} */
const text = (x, y, words) =>
  `<text x="${x.toFixed(0)}" y="${y}">${words.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;
/** @type {(x: number, y: number, width: number, color: string) => string} */
const bar = (x, y, width, color) =>
  `<rect x="${x}" y="${y}" width="${width.toFixed(0)}" height="${BAR - 2}" fill="${color}"/>`;

const legend = ENGINES.flatMap(({ label, color }, i) => [
  bar(LEFT + 150 * i, 32, 11, color),
  text(LEFT + 150 * i + 16, 42, label),
]);
const bars = rows.flatMap((row, r) => [
  text(10, TOP + r * ROW + 23, row.name),
  ...ENGINES.flatMap(({ key, color }, i) => {
    const [y, width] = [TOP + r * ROW + i * BAR, speed(row, key) * scale];
    return [bar(LEFT, y, width, color), text(LEFT + width + 5, y + 10, `${speed(row, key).toFixed(2)}×`)];
  }),
]);

console.log(`<svg xmlns="http://www.w3.org/2000/svg" width="${LEFT + WIDTH + 60}" height="${TOP + rows.length * ROW}" font-family="sans-serif" font-size="12">
<title>Speed relative to the faster peer</title>
<rect width="100%" height="100%" fill="#fff"/>
${[text(10, 20, 'Speed relative to the faster peer: longer is faster'), ...legend, ...bars].join('\n')}
</svg>`);
