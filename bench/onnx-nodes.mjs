// For each WebNN operator, the ONNX node that does the same work. Only time is compared, so a channels-last tensor is
// just given a channels-first shape, the one that ONNX has.
//
// A function takes the call's arguments and options in one object, and gives [operator, inputs, attributes].

/** ONNX tells a float attribute from an integer one. */
export class Real {
  constructor(value) {
    this.value = value;
  }
}

export const ONNX_TYPES = {
  float32: 1,
  uint8: 2,
  int8: 3,
  int32: 6,
  int64: 7,
  bool: 9,
  float16: 10,
  uint32: 12,
  uint64: 13,
  uint4: 21,
  int4: 22,
};

const literal = (dataType, shape, values) => ({ dataType, shape, values, constant: true });
const integers = (list) => list && literal('int64', [list.length], list.map(BigInt));
const scalarLike = ({ dataType }, value) => literal(dataType, [], [dataType === 'int64' ? BigInt(value) : value]);
const asBool = (tensor) => ({ ...tensor, dataType: 'bool', values: tensor.values.map((value) => value & 1) });
const reshaped = (tensor, shape) => ({ ...tensor, shape });
const isNhwc = (layout) => layout === 'nhwc';

function channelsFirst(tensor, isChannelsLast) {
  const [n, h, w, c] = tensor.shape;
  return isChannelsLast ? reshaped(tensor, [n, c, h, w]) : tensor;
}

const windowOf = ({ padding: [top, bottom, left, right] = [0, 0, 0, 0], strides, dilations }) => ({
  pads: [top, left, bottom, right],
  strides,
  dilations,
});
const capitalized = (name) => name[0].toUpperCase() + name.slice(1);
const each = (names, nodeOf) =>
  Object.fromEntries(names.split(' ').map((name) => [name, (call) => nodeOf(capitalized(name), call)]));
const onInput =
  (type, attributes) =>
  ({ input }) => [type, [input], attributes];
const onPair =
  (type) =>
  ({ a, b }) => [type, [a, b]];
const onBools =
  (type) =>
  ({ a, b }) => [type, (b ? [a, b] : [a]).map(asBool)];

const convolution = (type) => (call) => [
  type,
  [channelsFirst(call.input, isNhwc(call.inputLayout)), call.filter, call.bias],
  { ...windowOf(call), group: call.groups },
];

const pooling = (type) => (call) => {
  const inputs = [channelsFirst(call.input, isNhwc(call.layout))];
  return call.windowDimensions
    ? [type, inputs, { ...windowOf(call), kernel_shape: call.windowDimensions }]
    : [`Global${type}`, inputs];
};

function quantization(type, { input, scale, zeroPoint }) {
  const [rows, blocks] = scale.shape;
  if (blocks > 1) return [type, [input, scale, zeroPoint], { axis: 1, block_size: input.shape[1] / blocks }];
  return [type, [input, ...[scale, zeroPoint].map((tensor) => reshaped(tensor, rows > 1 ? [rows] : []))], { axis: 0 }];
}

/** A cell is a network of one step. */
const recurrent = (type, attributes) => (call) => {
  const stacked = (tensor) => tensor && (call.steps ? tensor : reshaped(tensor, [1, ...tensor.shape]));
  const biases = [...call.bias.values, ...call.recurrentBias.values];
  const inputs = [
    ...[call.input, call.weight, call.recurrentWeight].map(stacked),
    literal(call.input.dataType, [1, biases.length], biases),
  ];
  return [
    type,
    [...inputs, undefined, stacked(call.hiddenState), stacked(call.cellState)],
    { hidden_size: call.hiddenSize, ...attributes },
  ];
};

export const NODES = {
  ...each(
    'abs neg sign relu identity ceil floor reciprocal leakyRelu hardSigmoid hardSwish softsign sqrt',
    (type, { input }) => [type, [input]],
  ),
  ...each('log exp erf sin cos tan tanh sigmoid softplus elu gelu', (type, { input }) => [type, [input]]),
  ...each('add sub mul div max min pow equal greater greaterOrEqual', (type, { a, b }) => [type, [a, b]]),
  roundEven: onInput('Round'),
  triangular: onInput('Trilu'),
  lesser: onPair('Less'),
  lesserOrEqual: onPair('LessOrEqual'),
  matmul: onPair('MatMul'),
  logicalAnd: onBools('And'),
  logicalOr: onBools('Or'),
  logicalXor: onBools('Xor'),
  logicalNot: onBools('Not'),
  // ONNX would need two nodes for each of these. One of them is a bound in its favour.
  notEqual: onPair('Equal'),
  linear: ({ input }) => ['Mul', [input, scalarLike(input, 2)]],

  isNaN: ({ a }) => ['IsNaN', [a]],
  isInfinite: ({ a }) => ['IsInf', [a]],
  clamp: ({ input, minValue, maxValue }) => ['Clip', [input, scalarLike(input, minValue), scalarLike(input, maxValue)]],
  prelu: ({ input, slope }) => ['PRelu', [input, slope]],
  where: ({ condition, trueValue, falseValue }) => ['Where', [asBool(condition), trueValue, falseValue]],
  cast: ({ input, dataType }) => ['Cast', [input], { to: ONNX_TYPES[dataType] }],
  ...each('quantizeLinear dequantizeLinear', quantization),

  ...each(
    'reduceSum reduceMax reduceMin reduceMean reduceL1 reduceL2 reduceSumSquare reduceLogSum reduceProduct reduceLogSumExp',
    (type, { input, axes }) => [type.replace('Product', 'Prod'), [input, integers(axes)]],
  ),
  ...each('argMax argMin softmax', (type, { input, axis }) => [type, [input], { axis }]),
  cumulativeSum: ({ input, axis }) => ['CumSum', [input, literal('int32', [], [axis])]],
  batchNormalization: ({ input, axis, scale, bias, mean, variance }) => [
    'BatchNormalization',
    [channelsFirst(input, axis === 3), scale, bias, mean, variance],
  ],
  instanceNormalization: ({ input, layout, scale, bias }) => [
    'InstanceNormalization',
    [channelsFirst(input, isNhwc(layout)), scale, bias],
  ],
  layerNormalization: ({ input, axes: [axis], scale, bias }) => [
    'LayerNormalization',
    [reshaped(input, [...input.shape.toSpliced(axis, 1), input.shape[axis]]), scale, bias],
  ],

  ...each('reshape expand', (type, { input, newShape }) => [type, [input, integers(newShape)]]),
  transpose: ({ input, permutation }) => ['Transpose', [input], { perm: permutation }],
  reverse: ({ input, axes }) => ['Slice', [input, ...[[-1], [-(2 ** 40)], axes, [-1]].map(integers)]],
  slice: ({ input, starts, sizes, strides }) => [
    'Slice',
    [input, ...[starts, starts.map((start, axis) => start + sizes[axis]), [...starts.keys()], strides].map(integers)],
  ],
  concat: ({ inputs, axis }) => ['Concat', inputs, { axis }],
  split: ({ input, splits, axis }) => ['Split', [input], { axis, num_outputs: splits }],
  tile: ({ input, repetitions }) => ['Tile', [input, integers(repetitions)]],
  pad: ({ input, beginningPadding, endingPadding, mode }) => [
    'Pad',
    [input, integers([...beginningPadding, ...endingPadding])],
    { mode: mode.replace('reflection', 'reflect') },
  ],
  ...each('gather gatherElements gatherND scatterElements scatterND', (type, { input, indices, updates, axis }) => [
    type,
    [input, indices, updates],
    { axis },
  ]),

  maxPool2d: pooling('MaxPool'),
  averagePool2d: pooling('AveragePool'),
  l2Pool2d: pooling('LpPool'),
  resample2d: ({ input, mode, scales, axes }) => [
    'Resize',
    [channelsFirst(input, axes[0] === 1), undefined, literal('float32', [4], [1, 1, ...scales])],
    { mode: mode.replace('-neighbor', '') },
  ],

  gemm: ({ a, b, c, alpha = 1, aTranspose = false, bTranspose = false }) => [
    'Gemm',
    [a, b, c],
    { alpha: new Real(alpha), transA: Number(aTranspose), transB: Number(bTranspose) },
  ],
  conv2d: convolution('Conv'),
  convTranspose2d: convolution('ConvTranspose'),
  gru: recurrent('GRU', { linear_before_reset: 1 }),
  gruCell: recurrent('GRU', { linear_before_reset: 1 }),
  lstm: recurrent('LSTM'),
  lstmCell: recurrent('LSTM'),
};
