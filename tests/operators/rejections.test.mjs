// Invalid calls are TypeErrors whose message names the operator, the argument and the values, through both APIs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DATA_TYPES } from '../../build/replay.js';
import { describeCall, graphOfCall } from '../support/call.mjs';
import { engines } from '../support/engines.mjs';
import { checkCall, drawCall, limits } from './check.mjs';
import { Plain } from './plain.mjs';

const zeros = (dataType, shape) => ({ dataType, shape, values: dataType.endsWith('64') ? 0n : 0 });
const floats = (...shape) => zeros('float32', shape);
const integers = (...shape) => zeros('int32', shape);
const graphOf = (name, call) =>
  graphOfCall(name, call, (value) => (value instanceof Plain ? value.toListing() : value?.dataType && value));

async function assertRejected(name, call, mentions) {
  const graph = graphOf(name, call);
  for (const engine of engines) {
    const where = `${describeCall(graph)} through ${engine.name}`;
    const isClear = (error) => {
      assert.ok(error instanceof TypeError, `${where}: ${error}`);
      for (const text of [name, ...mentions])
        assert.ok(error.message.includes(text), `${where}: "${error.message}" lacks "${text}"`);
      return true;
    };
    await assert.rejects(engine.run(graph, graph.outputs), isClear, `${where} was accepted`);
  }
}

const matrix = floats(2, 3);
const image = floats(1, 4, 5, 5);
const conv = (options, filter = floats(2, 4, 3, 3)) => ({ input: image, filter, options });
const deconv = (options) => conv(options, floats(4, 2, 3, 3));
const gru = (changes) => ({
  input: floats(2, 1, 3),
  weight: floats(1, 12, 3),
  recurrentWeight: floats(1, 12, 4),
  steps: 2,
  hiddenSize: 4,
  ...changes,
});
const lstm = (changes) => gru({ weight: floats(1, 16, 3), recurrentWeight: floats(1, 16, 4), ...changes });
const cell = (gates, hiddenState) => ({
  input: floats(1, 3),
  weight: floats(4 * gates, 3),
  recurrentWeight: floats(4 * gates, 4),
  hiddenState,
});

/** The operator, the call, and what the message must mention. */
const INVALID = [
  ['add', { a: matrix, b: floats(4) }, '[2, 3]', '[4]', 'broadcast'],
  ['add', { a: matrix, b: integers(3) }, 'float32', 'int32'],
  ['add', { a: floats(50_000, 1), b: floats(50_000) }, '[50000, 50000]', 'limit'],
  ['prelu', { input: matrix, slope: floats(2) }, '[2, 3]', '[2]'],
  ['where', { condition: zeros('uint8', [5]), trueValue: matrix, falseValue: matrix }, '[5]', '[2, 3]'],
  ['clamp', { input: matrix, options: { minValue: 7, maxValue: 5 } }, 'minValue', 'maxValue', '7', '5'],
  ['cast', { input: matrix, dataType: 'float64' }, 'float64'],
  ['elu', { input: matrix, options: { alpha: Number.NaN } }, 'alpha'],

  ['argMax', { input: matrix, axis: 2 }, 'axis', '2', '[2, 3]'],
  ['argMin', { input: matrix, axis: 0, options: { outputDataType: 'uint8' } }, 'outputDataType', 'uint8'],
  ['reduceSum', { input: matrix, options: { axes: [1, 1] } }, 'axes', '1'],
  ['reduceMax', { input: matrix, options: { axes: [7] } }, 'axes', '7'],
  ['cumulativeSum', { input: matrix, axis: 4 }, 'axis', '4'],
  ['softmax', { input: matrix, axis: -1 }, 'axis', '-1'],
  ['batchNormalization', { input: matrix, mean: floats(2), variance: floats(3) }, 'mean', '[2]', '[3]'],
  ['instanceNormalization', { input: image, options: { scale: floats(5) } }, 'scale', '[5]', '[4]'],
  ['layerNormalization', { input: matrix, options: { bias: floats(2) } }, 'bias', '[2]', '[3]'],

  ['reshape', { input: matrix, newShape: [7] }, 'newShape', '[7]', '[2, 3]'],
  ['reshape', { input: floats(1), newShape: [65536, 65536, 1] }, '65536'],
  ['expand', { input: matrix, newShape: [2, 4] }, '[2, 3]', '[2, 4]'],
  ['expand', { input: floats(1), newShape: [2 ** 31, 2 ** 31, 4] }, '2147483648', 'limit'],
  ['transpose', { input: matrix, options: { permutation: [0] } }, 'permutation'],
  ['reverse', { input: matrix, options: { axes: [0, 0] } }, 'axes', '0'],
  ['concat', { inputs: [matrix, floats(3, 4)], axis: 0 }, 'inputs', '[2, 3]', '[3, 4]'],
  ['concat', { inputs: [], axis: 0 }, 'inputs'],
  ['split', { input: matrix, splits: 2, options: { axis: 1 } }, 'splits', '2', '[2, 3]'],
  ['split', { input: matrix, splits: [2 ** 32 - 1, 3] }, 'splits'],
  ['slice', { input: matrix, starts: [0, 2 ** 32 - 1], sizes: [2, 2] }, 'starts', '4294967295'],
  ['slice', { input: matrix, starts: [0, 0], sizes: [2, 0] }, 'sizes', '[2, 0]'],
  ['slice', { input: matrix, starts: [0, 0], sizes: [2, 2], options: { strides: [1, 0] } }, 'strides', '[1, 0]'],
  ['pad', { input: matrix, beginningPadding: [1], endingPadding: [1, 1] }, 'beginningPadding'],
  [
    'pad',
    { input: matrix, beginningPadding: [2, 0], endingPadding: [0, 0], options: { mode: 'reflection' } },
    'beginningPadding',
    '[2, 0]',
  ],
  ['pad', { input: matrix, beginningPadding: [2 ** 31, 0], endingPadding: [2 ** 31, 0] }, '4294967298'],
  ['tile', { input: matrix, repetitions: [1, 0] }, 'repetitions', '[1, 0]'],
  ['tile', { input: matrix, repetitions: [2 ** 31, 1] }, '4294967296'],

  ['gather', { input: matrix, indices: integers(2), options: { axis: 2 } }, 'axis', '2'],
  ['gatherElements', { input: matrix, indices: integers(2, 4) }, 'indices', '[2, 4]'],
  ['gatherND', { input: matrix, indices: integers(1, 3) }, 'indices', '[1, 3]', '[2, 3]'],
  ['scatterElements', { input: matrix, indices: integers(1, 3), updates: matrix }, 'updates', '[2, 3]', '[1, 3]'],
  ['scatterND', { input: matrix, indices: integers(1, 1), updates: floats(1, 2) }, 'updates', '[1, 2]', '[1, 3]'],

  ['matmul', { a: matrix, b: floats(4, 2) }, '[2, 3]', '[4, 2]'],
  ['matmul', { a: floats(2, 1, 1), b: floats(3, 1, 1) }, '[2, 1, 1]', '[3, 1, 1]'],
  ['gemm', { a: matrix, b: floats(3, 4), options: { c: floats(3) } }, 'c ', '[3]', '[2, 4]'],
  ['conv2d', conv({ groups: 0 }), 'groups', '0'],
  ['conv2d', conv({ groups: 3 }), 'groups', '3', '4'],
  ['conv2d', conv({ strides: [0, 1] }), 'strides', '[0, 1]'],
  ['conv2d', conv({ padding: [1, 1] }), 'padding'],
  ['conv2d', conv({ dilations: [3, 1] }), '7', '5'],
  ['conv2d', conv({ bias: floats(3) }), 'bias', '[3]', '[2]'],
  ['conv2d', conv({ filterLayout: 'iohw' }), 'filterLayout', 'iohw'],
  ['conv2d', conv({}, floats(2, 3, 3, 3)), 'filter', '[2, 3, 3, 3]'],
  ['convTranspose2d', deconv({ groups: 0 }), 'groups', '0'],
  ['convTranspose2d', deconv({ outputPadding: [1, 0] }), 'outputPadding', '1'],
  ['convTranspose2d', deconv({ outputSizes: [9, 7] }), 'outputSizes', '9'],
  ['maxPool2d', { input: image, options: { windowDimensions: [6, 1] } }, '6', '5'],
  [
    'averagePool2d',
    { input: image, options: { windowDimensions: [2, 2], outputSizes: [3, 3] } },
    'outputSizes',
    '[3, 3]',
    '[4, 4]',
  ],
  ['l2Pool2d', { input: image, options: { windowDimensions: [0, 2] } }, 'windowDimensions', '[0, 2]'],
  ['resample2d', { input: image, options: { scales: [1, -2] } }, 'scales', '-2'],
  ['resample2d', { input: image, options: { axes: [1, 2, 3] } }, 'axes'],

  ['quantizeLinear', { input: matrix, scale: floats(1, 2), zeroPoint: integers(1, 2) }, 'scale', '[1, 2]', '[2, 3]'],
  [
    'dequantizeLinear',
    { input: integers(2, 3), scale: floats(1, 3), zeroPoint: integers(1, 1) },
    'zeroPoint',
    '[1, 1]',
    '[1, 3]',
  ],
  ['gru', gru({ steps: 3 }), 'steps', '3', '[2, 1, 3]'],
  ['gru', gru({ options: { direction: 'both' } }), 'weight', '[1, 12, 3]', '[2, 12, 3]'],
  ['lstm', lstm({ options: { activations: ['relu'] } }), 'activations'],
  ['lstm', lstm({ options: { peepholeWeight: floats(1, 16) } }), 'peepholeWeight', '[1, 16]', '[1, 12]'],
  ['gruCell', { ...cell(3, floats(2, 4)), hiddenSize: 4 }, 'hiddenState', '[2, 4]', '[1, 4]'],
  ['lstmCell', { ...cell(4, floats(1, 4)), cellState: floats(1, 4), hiddenSize: 2 ** 31 }, 'hiddenSize', '2147483648'],
];

for (const [name, call, ...mentions] of INVALID) {
  test(`${describeCall(graphOf(name, call))} is rejected`, () => assertRejected(name, call, mentions));
}

/** For one positional operand of a valid call, each data type and rank that its limits leave out. */
function* operandsBeyond({ dataTypes, rankRange }, { dataType, shape }) {
  for (const other of DATA_TYPES.filter((type) => !dataTypes.includes(type))) yield [zeros(other, shape), other];
  for (const rank of [rankRange.min - 1, rankRange.max + 1].filter((rank) => rank >= 0 && rank <= 8)) {
    yield [zeros(dataType, Array(rank).fill(1)), 'rank'];
  }
}

for (const [name, operands] of Object.entries(limits)) {
  test(`${name} rejects the types and ranks that it does not advertise, and works afterwards`, async () => {
    const valid = drawCall(name, 10, 0);
    for (const [operand, tensor] of Object.entries(valid.call).filter(([, value]) => value instanceof Plain)) {
      for (const [invalid, mention] of operandsBeyond(operands[operand], tensor)) {
        await assertRejected(name, { ...valid.call, [operand]: invalid }, [operand, mention]);
      }
    }
    await checkCall(valid);
  });
}
