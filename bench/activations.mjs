// Five operators through the direct API, beside a copy of the same array, a JavaScript loop and TensorFlow.js.
import '@tensorflow/tfjs-backend-wasm';
import tf from '@tensorflow/tfjs-core';
import { directCall, LOOPS, race, repeated, scatteredValues } from '../build/replay.js';
import { formatTable } from '../scripts/lib/table.mjs';
import { formatRatio, formatTime } from './format.mjs';

const LENGTHS = [24, 16_384, 1_048_576];
const COEFFICIENTS = { alpha: 0.1, beta: 0 };

/** TensorFlow.js has no hardSwish. Its constants are made once, outside the timing. */
function tfjsOperators() {
  const [slope, three, sixth] = [COEFFICIENTS.alpha, 3, 1 / 6].map((value) => tf.scalar(value));
  return {
    neg: tf.neg,
    leakyRelu: (x) => tf.leakyRelu(x, COEFFICIENTS.alpha),
    prelu: (x) => tf.prelu(x, slope),
    hardSwish: (x) => tf.mul(tf.mul(x, tf.relu6(tf.add(x, three))), sixth),
    tanh: tf.tanh,
  };
}

/** The array is read outside tidy(), which would search it for tensors, element by element. */
function runInTfjs(operator, x) {
  const result = tf.tidy(() => operator(tf.tensor1d(x)));
  result.dataSync();
  result.dispose();
}

async function measure(ops, name, tfjsOperator, length) {
  const [x, y] = [scatteredValues(length), new Float32Array(length)];
  const [residentX, residentY] = [ops.alloc(length), ops.alloc(length)];
  residentX.set(x);
  const contenders = [
    () => y.set(x),
    directCall(ops, name, residentX, residentY, COEFFICIENTS),
    directCall(ops, name, x, y, COEFFICIENTS),
    () => LOOPS[name](x, y, COEFFICIENTS.alpha),
    () => runInTfjs(tfjsOperator, x),
  ];
  const [copy, resident, ordinary, loop, tfjs] = await race(contenders.map(repeated), { rounds: 15 });
  for (const view of [residentX, residentY]) ops.free(view);
  return [
    ...[name, length, formatTime(copy), formatTime(resident), formatRatio(resident / copy), formatTime(ordinary)],
    ...[formatTime(loop), formatRatio(loop / ordinary), formatTime(tfjs), formatRatio(tfjs / ordinary)],
  ];
}

export async function run({ ops, only }) {
  tf.enableProdMode();
  await tf.setBackend('wasm');
  const rows = [
    [
      'operator',
      'elements',
      'copy',
      'alloc views',
      'over copy',
      'ordinary',
      'JS loop',
      'speed-up',
      'tfjs-wasm',
      'speed-up',
    ],
  ];
  for (const [name, tfjsOperator] of Object.entries(tfjsOperators()).filter(([name]) => only.test(name))) {
    for (const length of LENGTHS) rows.push(await measure(ops, name, tfjsOperator, length));
  }
  if (rows.length === 1) return;
  console.log(`\n${formatTable(rows)}\n`);
  console.log('The speed-ups are for ordinary arrays, with `out`. TensorFlow.js allocates each result.');
}
