// Every operator beside its limit and ONNX Runtime Web, the worst first.
import { Failure } from '../scripts/lib/command.mjs';
import { formatTable } from '../scripts/lib/table.mjs';
import { CASES } from './cases.mjs';
import { formatRatio, formatTime } from './format.mjs';
import { measure } from './measure.mjs';
import { loadPeak } from './peak.mjs';
import { Shapes } from './shapes.mjs';

const SIZES = { tiny: 24, cached: 16_384, large: 1_048_576 };
const TINY_TARGET_MS = 0.002;
const LEAST_FLOPS = 1e7;

const LEGEND = `dispatch, direct: WebNN's dispatch and a direct call, on data that is in wasm memory. over limit: the slower of them
(with weights, dispatch, since a direct call prepares them each time) over a copy of the same bytes, or over the
arithmetic at the machine's peak. round trip: write, dispatch and read, which is what ONNX Runtime's run does, though
that allocates its results. miss: how many times over the worst of a row's aims it is: its target, on large inputs;
2 µs for a call and a round trip, on tiny ones; ONNX Runtime's time, on all.`;

const labelOf = ({ name, variant, dataType }) => [name, dataType, variant].filter(Boolean).join(' ');

/** Adds how a row stands against each of its aims: over 1 is a miss. */
function judged(row) {
  const { size, flops, limit, dispatch, direct, roundTrip, peer, target } = row;
  const overLimit = (row.hasWeights ? dispatch : Math.max(dispatch, direct)) / limit;
  const hasTarget = flops ? flops >= LEAST_FLOPS : size >= SIZES.large;
  const aims = {
    'their target beside the limit': hasTarget ? overLimit / target : undefined,
    '2 µs on tiny tensors': size <= SIZES.tiny ? Math.max(direct, roundTrip) / TINY_TARGET_MS : undefined,
    "ONNX Runtime Web's time": peer && roundTrip / peer,
  };
  return {
    ...row,
    overLimit,
    target: hasTarget ? target : undefined,
    aims,
    miss: Math.max(...Object.values(aims).map((ratio) => ratio ?? 0)),
  };
}

function print(rows) {
  const header = [
    'case',
    'first input',
    'limit',
    'dispatch',
    'direct',
    'over limit',
    'target',
    'round trip',
    'ORT Web',
    'speed-up',
    'miss',
  ];
  const cellsOf = (row) => [
    ...[labelOf(row), row.shape.join('×'), ...[row.limit, row.dispatch, row.direct].map(formatTime)],
    ...[formatRatio(row.overLimit), formatRatio(row.target), formatTime(row.roundTrip), formatTime(row.peer)],
    ...[formatRatio(row.peer / row.roundTrip), row.miss > 1 ? formatRatio(row.miss) : ''],
  ];
  console.log(`\n${formatTable([header, ...rows.map(cellsOf)], 2)}\n\n${LEGEND}\n`);

  for (const aim of Object.keys(rows[0].aims)) {
    const ratios = rows.map(({ aims }) => aims[aim]).filter(Boolean);
    if (ratios.length > 0)
      console.log(`${ratios.filter((ratio) => ratio <= 1).length} of ${ratios.length} rows are within ${aim}.`);
  }
  for (const size of [...new Set(rows.map((row) => row.size))].sort((a, b) => a - b).concat('all')) {
    const logs = rows
      .filter((row) => row.peer && [row.size, 'all'].includes(size))
      .map((row) => Math.log(row.peer / row.roundTrip));
    const mean = Math.exp(logs.reduce((a, b) => a + b, 0) / logs.length);
    console.log(
      `Geometric mean over ONNX Runtime Web, ${size === 'all' ? 'all sizes' : `${size} elements`}: ${formatRatio(mean)}`,
    );
  }
}

function sizeNamed(name) {
  const size = SIZES[name] ?? Number(name);
  if (!(size >= 1)) throw new Failure(`--size is ${name}, but must be tiny, cached, large or a number of elements.`);
  return size;
}

export async function run({ only, sizes, seed, ...setup }) {
  const cases = CASES.filter((testCase) => only.test(labelOf(testCase)));
  if (cases.length === 0) throw new Failure(`No case's label matches ${only}.`);
  const machine = { ...setup, context: await setup.webnn.ml.createContext(), peak: await loadPeak(setup.simd) };

  const rows = [];
  for (const size of sizes.map(sizeNamed)) {
    console.error(`▸ Timing ${cases.length} cases at ${size} elements`);
    for (const testCase of cases) {
      const shapes = new Shapes(`${seed} ${size} ${labelOf(testCase)}`, size, testCase.dataType);
      rows.push(judged({ ...testCase, size, ...(await measure(machine, testCase, shapes)) }));
    }
  }
  print(rows.sort((a, b) => b.miss - a.miss));
}
