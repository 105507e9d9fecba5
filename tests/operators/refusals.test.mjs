// Invalid calls are TypeErrors whose message names the operator, the argument and the values, through both APIs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DATA_TYPES, elementCount, isBig } from '../../build/replay.js';
import { describeCall, graphOfCall } from '../support/call.mjs';
import { engines, throughWebNN } from '../support/engines.mjs';
import { checkCall, drawCall, limits } from './check.mjs';
import { Plain } from './plain.mjs';

const HUGE = 2 ** 31 - 1;
const of = (dataType, ...shape) => ({ dataType, shape });
const f = (...shape) => of('float32', ...shape);
const i = (...shape) => of('int32', ...shape);
const image = f(1, 4, 5, 5);
const cell = [f(2, 3), f(12, 3), f(12, 4), f(2, 4)];

/** A part of the message, the operator and its arguments, where each descriptor stands for an input. */
const REFUSALS = [
  ['input is int32[2], but its data type must be one of: float32, float16', 'tanh', i(2)],
  ['a is float32[2] and b is int32[2], but their data types must match', 'add', f(2), i(2)],
  ['shapes [2, 3] and [4] do not broadcast', 'mul', f(2, 3), f(4)],
  ['the output is float32[65536, 65536], which is over the limit', 'add', f(65536, 1), f(65536)],
  ['the output is int64[1073741824], which is over the limit', 'cast', of('int8', 2 ** 30), 'int64'],
  ['shapes [2, 3] and [2] do not broadcast', 'prelu', f(2, 3), f(2)],
  ['shapes [5] and [2, 3] do not broadcast', 'where', of('uint8', 5), f(2, 3), f(2, 3)],
  ['float64', 'cast', f(2), 'float64'],
  ['alpha', 'elu', f(2), { alpha: Number.NaN }],
  ['dataType is int4', 'cast', f(2), 'int4'],
  ['minValue 2 is greater than maxValue 1', 'clamp', f(2), { minValue: 2, maxValue: 1 }],
  ['is greater than maxValue', 'clamp', of('int64', 2), { minValue: 2n ** 60n + 1n, maxValue: 2n ** 60n }],
  ['scale has shape [3], which does not divide input [8]', 'quantizeLinear', f(8), f(3), i(3)],
  ['must be a scalar or have the rank of input [2, 8]', 'dequantizeLinear', i(2, 8), f(8), i(8)],
  ['zeroPoint has shape [2], but must have [4]', 'dequantizeLinear', i(8), f(4), i(2)],

  ['newShape [5] has 5 elements, but input [2, 3] has 6', 'reshape', f(2, 3), [5]],
  ['which is over the limit', 'reshape', f(2), [2 ** 31 + 1, 2]],
  ['no dimension may be 0', 'expand', f(1), [0]],
  ['the output has rank 9', 'expand', f(1), Array(9).fill(1)],
  ['input has shape [2], which does not broadcast to [3]', 'expand', f(2), [3]],
  ['permutation has 1 items, but must have 2', 'transpose', f(2, 3), { permutation: [0] }],
  ['permutation holds 1 twice', 'transpose', f(2, 3), { permutation: [1, 1] }],
  ['axes holds 40, which is out of range for shape [2]', 'reverse', f(2), { axes: [40] }],
  ['starts [4294967295] and sizes [2] reach past the end of input [4]', 'slice', f(4), [2 ** 32 - 1], [2]],
  ['strides is [0], but each item must be at least 1', 'slice', f(4), [0], [2], { strides: [0] }],
  ['splits makes 0 parts', 'split', f(4), 0],
  ['splits makes 8193 parts', 'split', f(8193), 8193],
  ['splits is 3, which does not divide axis 0', 'split', f(4), 3],
  ['splits add up to 4294967300', 'split', f(4), [2 ** 32 - 1, 5]],
  ['would be 4294967296', 'tile', f(2), [2 ** 31]],
  ['inputs makes 0 parts', 'concat', [], 0],
  ['inputs have shapes [2, 3] and [2], but only axis 1 may differ', 'concat', [f(2, 3), f(2)], 1],
  ['would be 6442450941', 'concat', Array(3).fill(of('uint8', HUGE)), 0],
  ['would be 4294967298', 'pad', f(2), [2 ** 31], [2 ** 31]],
  ['must be less than input [2]', 'pad', f(2), [2], [0], { mode: 'reflection' }],
  ['input is float32[3], but its rank must be at least 2', 'triangular', f(3)],

  ['axis 2 is out of range for shape [2, 3]', 'gather', f(2, 3), i(1), { axis: 2 }],
  ['the output has rank 9', 'gather', f(1, 1, 1, 1, 1), i(1, 1, 1, 1, 1)],
  ['indices has shape [4, 2], but must have [4, 3]', 'gatherElements', f(2, 3), i(4, 2)],
  ['indices [4, 3] is greater than the rank of input [2, 3]', 'gatherND', f(2, 3), i(4, 3)],
  ['updates has shape [4], but must have [4, 3]', 'scatterND', f(2, 3), i(4, 1), f(4)],
  ['updates has shape [2, 3], but must have [1, 3]', 'scatterElements', f(2, 3), i(1, 3), f(2, 3)],
  ['axis 2 is out of range', 'argMin', f(2, 3), 2],
  ['axis 4 is out of range', 'cumulativeSum', f(2, 3), 4],
  ['-1', 'softmax', f(2, 3), -1],
  ['axes holds 1 twice', 'reduceSum', f(2, 3), { axes: [1, 1] }],
  ['scale has shape [5], but must have [4]', 'instanceNormalization', image, { scale: f(5) }],
  ['outputDataType is uint8', 'argMax', f(2), 0, { outputDataType: 'uint8' }],
  ['variance has shape [2], but must have [3]', 'batchNormalization', f(2, 3), f(3), f(2)],
  ['scale has shape [2, 3], but must have [3, 2]', 'layerNormalization', f(2, 3), { axes: [1, 0], scale: f(2, 3) }],

  ['a [2, 3] has 3 columns, but b [4, 5] has 4 rows', 'matmul', f(2, 3), f(4, 5)],
  ['the leading axes of a [2, 1, 1] and b [3, 1, 1]', 'matmul', f(2, 1, 1), f(3, 1, 1)],
  ['c has shape [3], which does not broadcast to [2, 4]', 'gemm', f(2, 3), f(3, 4), { c: f(3) }],
  ['input is float32[5, 5], but its rank must be 4', 'conv2d', f(5, 5), f(1, 1, 1, 1)],
  ['groups is 0', 'convTranspose2d', image, f(4, 1, 1, 1), { groups: 0 }],
  ['does not divide the 3 output channels', 'conv2d', image, f(3, 2, 1, 1), { groups: 2 }],
  ['in layout oihw has 3 input channels, but must have 4', 'conv2d', image, f(2, 3, 1, 1)],
  ['the window spans 7 elements, but the padded input has 5', 'conv2d', image, f(2, 4, 3, 3), { dilations: [3, 1] }],
  ['groups is 3, which does not divide the 4 input channels', 'conv2d', image, f(3, 1, 1, 1), { groups: 3 }],
  ['padding has 2 items, but must have 4', 'conv2d', image, f(2, 4, 1, 1), { padding: [1, 1] }],
  ['bias has shape [3], but must have [2]', 'conv2d', image, f(2, 4, 1, 1), { bias: f(3) }],
  ['iohw', 'conv2d', image, f(2, 4, 1, 1), { filterLayout: 'iohw' }],
  ['windowDimensions is [0, 2]', 'l2Pool2d', image, { windowDimensions: [0, 2] }],
  ['axes has 3 items, but must have 2', 'resample2d', image, { axes: [1, 2, 3] }],
  ['spans too many elements', 'conv2d', image, f(2, 4, 4, 4), { dilations: [HUGE, 1] }],
  ['outputPadding holds 1', 'convTranspose2d', image, f(4, 1, 1, 1), { outputPadding: [1, 0] }],
  [
    'outputSizes holds 6, but that must be from 5 to 5',
    'convTranspose2d',
    image,
    f(4, 1, 1, 1),
    { outputSizes: [6, 5] },
  ],
  [
    'outputSizes is [2, 3], but must be [2, 2] or [3, 3]',
    'maxPool2d',
    image,
    { windowDimensions: [2, 2], strides: [2, 2], outputSizes: [2, 3] },
  ],
  ['scales holds -1', 'resample2d', image, { scales: [1, -1] }],
  ['a dimension of the output would be', 'resample2d', image, { scales: [1, 3e38] }],
  ['an intermediate result is float32', 'resample2d', of('uint8', 1, 1, 1, 1), { mode: 'linear', sizes: [4e4, 4e4] }],

  ['hiddenSize is 0', 'gruCell', ...cell, 0],
  ['weight has shape [12, 3], but must have [16, 3]', 'lstmCell', ...cell, f(2, 4), 4],
  ['activations has 1 items, but must have 2', 'gruCell', ...cell, 4, { activations: ['relu'] }],
  ['hiddenState has shape [1, 4], but must have [2, 4]', 'gruCell', ...cell.with(3, f(1, 4)), 4],
  [
    'weight has shape [1, 3, 1], but must have [2, 3, 1]',
    'gru',
    f(2, 1, 1),
    f(1, 3, 1),
    f(1, 3, 1),
    2,
    1,
    { direction: 'both' },
  ],
  ['peepholeWeight has shape [1, 4]', 'lstm', f(1, 1, 1), f(1, 4, 1), f(1, 4, 1), 1, 1, { peepholeWeight: f(1, 4) }],
  ['steps is 3, but input [2, 1, 1] has 2', 'gru', f(2, 1, 1), f(1, 3, 1), f(1, 3, 1), 3, 1],
  ['over the limit of 2000000 nodes', 'lstm', f(1e8, 1, 1), f(1, 4, 1), f(1, 4, 1), 1e8, 1],
];

const zerosLike = (value) =>
  value?.shape && { dataType: value.dataType, shape: value.shape, values: isBig(value.dataType) ? 0n : 0 };

async function assertRefused(name, call, mentions) {
  const graph = graphOfCall(name, call, zerosLike);
  // A builder needs only the shapes of huge inputs, where a direct call would need their data.
  const isHuge = [...graph.inputs.values()].some(({ shape }) => elementCount(shape) > 1e6);
  for (const engine of isHuge ? [throughWebNN] : engines) {
    const where = `${describeCall(graph)} through ${engine.name}`;
    const isClear = (error) => {
      const isNamed = error.message.startsWith(`${name}: `) && mentions.every((text) => error.message.includes(text));
      assert.ok(error instanceof TypeError && isNamed, `${where}: ${error}`);
      return true;
    };
    await assert.rejects(engine.run(graph, graph.outputs), isClear, `${where} was accepted`);
  }
}

for (const [message, name, ...args] of REFUSALS) {
  test(`${name} refuses a call: ${message}`, () => assertRefused(name, args, [message]));
}

/** For one positional operand of a valid call, each data type and rank that its limits leave out. */
function* operandsBeyond({ dataTypes, rankRange }, { dataType, shape }) {
  for (const other of DATA_TYPES.filter((type) => !dataTypes.includes(type))) yield [of(other, ...shape), other];
  for (const rank of [rankRange.min - 1, rankRange.max + 1].filter((rank) => rank >= 0 && rank <= 8)) {
    yield [of(dataType, ...Array(rank).fill(1)), 'rank'];
  }
}

for (const [name, operands] of Object.entries(limits)) {
  test(`${name} refuses the types and ranks that it does not advertise, and works afterwards`, async () => {
    const valid = drawCall(name, 10, 0);
    for (const [operand, tensor] of Object.entries(valid.call).filter(([, value]) => value instanceof Plain)) {
      for (const [invalid, mention] of operandsBeyond(operands[operand], tensor)) {
        await assertRefused(name, { ...valid.call, [operand]: invalid }, [operand, mention]);
      }
    }
    await checkCall(valid);
  });
}
