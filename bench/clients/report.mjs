// The benchmark's tables. A result is a row with what measure() found.
import { formatTable } from '../../scripts/lib/table.mjs';
import { formatRatio, formatTime } from '../format.mjs';

const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);
const speedUp = ({ ownMs, ourMs }) => ownMs / ourMs;

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/** What is wrong with a result, speed apart. */
export const faultsOf = ({ agreement, graphs, isWhole, isSplit }) =>
  [
    !agreement.holds && `the outputs disagree (${agreement.text})`,
    graphs.length === 0 && 'no graph came to WebNN',
    !isSplit && (graphs.length > 1 || isWhole === false) && 'the framework kept some nodes',
  ].filter(Boolean);

export const resultTable = (results) =>
  formatTable([
    ['row', 'own wasm', 'webnn-wasm', 'speed-up', 'outputs', 'graphs', 'nodes', 'steps'],
    ...results.map((result) => [
      result.name,
      formatTime(result.ownMs),
      formatTime(result.ourMs),
      formatRatio(speedUp(result)),
      result.agreement.text,
      result.graphs.length,
      sum(result.graphs, 'nodes'),
      result.graphs.flatMap(({ steps }) => steps).length,
    ]),
  ]);

export function decodingTable(results) {
  const rate = (ms) => (1000 / ms).toPrecision(3);
  return formatTable([
    ['decoding', 'own tokens/s', 'our tokens/s', 'model file', 'our graph', 'graph / file'],
    ...results.map(({ settings, ownMs, ourMs, graphs, model }) => {
      const bytes = sum(graphs, 'weightBytes') + sum(graphs, 'arenaBytes');
      const memory = [megabytes(model.fileBytes), megabytes(bytes), formatRatio(bytes / model.fileBytes)];
      return [`a cache of ${settings.cacheSize}`, rate(ownMs), rate(ourMs), ...memory];
    }),
  ]);
}

/** Our steps, summed by name, the dearest first. */
export function profileTable({ name, steps }) {
  const groups = [...new Set(steps.map((step) => step.name))]
    .map((kind) => [kind, steps.filter((step) => step.name === kind)])
    .sort(([, a], [, b]) => sum(b, 'ms') - sum(a, 'ms'));
  return formatTable([
    [name, 'steps', 'ms', 'share', 'GFLOP/s'],
    ...[...groups, ['total', steps]].map(([kind, group]) => {
      const ms = sum(group, 'ms');
      const share = `${((100 * ms) / sum(steps, 'ms')).toFixed(1)}%`;
      return [kind, group.length, ms.toFixed(3), share, (ms && sum(group, 'flops') / ms / 1e6).toFixed(1)];
    }),
  ]);
}

export function summary(results) {
  const mean = Math.exp(results.reduce((total, result) => total + Math.log(speedUp(result)), 0) / results.length);
  const worst = results.reduce((a, b) => (speedUp(b) < speedUp(a) ? b : a));
  const least = `${formatRatio(speedUp(worst))}, ${worst.name}`;
  return `Over ${results.length} rows, the geometric mean is ${formatRatio(mean)}; the worst is ${least}.`;
}
