/** What stands in a table's cell where there is no figure. */
const NONE = '–';

const UNITS = [
  [1, 'ms'],
  [1e-3, 'µs'],
  [1e-6, 'ns'],
];

export function formatTime(ms) {
  if (!Number.isFinite(ms)) return NONE;
  const [scale, unit] = UNITS.find(([least]) => ms >= least) ?? UNITS.at(-1);
  return `${Number((ms / scale).toPrecision(3))} ${unit}`;
}

export const formatRatio = (ratio) => (Number.isFinite(ratio) ? `${ratio.toFixed(2)}x` : NONE);
