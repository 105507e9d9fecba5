// The table of what is timed. A case has an operator, a variant's name, a data type, a target, and `draw`, which makes
// the call: its arguments by their WebIDL names, with `options` last.
//
// A target is how many times its limit a case may take. The limit is the machine's peak for a case with `flops`, a
// function of the call and its output count, and otherwise a copy of the case's bytes.
import { elementCount } from '../build/replay.js';
import { Blank } from './shapes.mjs';

const [CHEAP, STRIDED, TRANSCENDENTAL, COSTLY, NEAR_PEAK] = [1.5, 3, 6, 12, 1 / 0.75];
const FLOATS = ['float32', 'float16'];
const SUMMABLE = [...FLOATS, 'int32', 'int64'];
const EACH_WIDTH = [...SUMMABLE, 'int8'];
const LAYOUTS = ['nchw', 'nhwc'];
const POSITIVE = { range: [1, 4] };

export const CASES = [];

/**
 * Adds a case for each operator and variant, in the first data type. The other types are timed on the first variant.
 * @param names operators, with spaces between
 * @param variants a draw, or draws by name
 */
function add(names, target, dataTypes, variants, traits) {
  const draws = typeof variants === 'function' ? [['', variants]] : Object.entries(variants);
  for (const name of names.split(' ')) {
    for (const [index, [variant, draw]] of draws.entries()) {
      for (const dataType of index === 0 ? dataTypes : dataTypes.slice(0, 1))
        CASES.push({ name, variant, dataType, target, draw, ...traits });
    }
  }
}

const variantsOf = (choices, nameOf, drawOf) =>
  Object.fromEntries(choices.map((choice) => [nameOf(choice), (d) => drawOf(d, choice)]));
const eachAxis = (drawOf) => variantsOf([2, 1, 0], (axis) => `axis ${axis}`, drawOf);
const eachLayout = (name, drawOf) => variantsOf(LAYOUTS, (layout) => `${name} ${layout}`.trim(), drawOf);

// Element-wise.

const unary = (d) => ({ input: d.ofRank(2) });
const unaryPositive = (d) => ({ input: d.ofRank(2, POSITIVE) });
add('abs neg sign relu identity', CHEAP, EACH_WIDTH, unary);
add('ceil floor roundEven reciprocal leakyRelu linear hardSigmoid hardSwish softsign', CHEAP, FLOATS, unary);
add('clamp', CHEAP, EACH_WIDTH, (d) => ({ ...unary(d), options: { minValue: 0, maxValue: 3 } }));
add('sqrt', CHEAP, FLOATS, unaryPositive);
add('log', TRANSCENDENTAL, FLOATS, unaryPositive);
add('exp erf sin cos tanh sigmoid softplus elu gelu', TRANSCENDENTAL, FLOATS, unary);
add('tan', COSTLY, FLOATS, unary);
add('isNaN isInfinite', CHEAP, FLOATS, (d) => ({ a: d.ofRank(2) }));

const pair = (d, shape, other) => ({ a: d.tensor(shape, POSITIVE), b: d.tensor(other(shape), POSITIVE) });
const sameShapes = (d) => pair(d, d.dimensions(2), (shape) => shape);
const broadcasts = {
  '': sameShapes,
  scalar: (d) => pair(d, d.dimensions(2), () => []),
  row: (d) => pair(d, d.dimensions(2), ([, columns]) => [columns]),
  column: (d) => pair(d, d.dimensions(2), ([rows]) => [rows, 1]),
  'short row': (d) => pair(d, [...d.dimensions(1, d.size / 3), 3], () => [3]),
  'column of short rows': (d) => pair(d, [...d.dimensions(1, d.size / 3), 3], ([rows]) => [rows, 1]),
  'middle axis': (d) => pair(d, d.dimensions(3), ([x, , z]) => [x, 1, z]),
};
add('add mul', CHEAP, EACH_WIDTH, broadcasts);
add('sub div max min equal greater', CHEAP, EACH_WIDTH, sameShapes);
add('notEqual greaterOrEqual lesser lesserOrEqual', CHEAP, ['float32'], sameShapes);
add('pow', COSTLY, [...FLOATS, 'int32'], { '': sameShapes, scalar: broadcasts.scalar });
add('logicalAnd logicalOr logicalXor', CHEAP, ['uint8'], sameShapes);
add('logicalNot', CHEAP, ['uint8'], (d) => ({ a: d.ofRank(2) }));
add(
  'prelu',
  CHEAP,
  FLOATS,
  eachAxis((d, axis) => {
    const input = d.ofRank(3);
    return { input, slope: d.weight(input.shape.map((size, along) => (along === axis ? size : 1))) };
  }),
);
add('where', CHEAP, EACH_WIDTH, (d) => {
  const { a, b } = sameShapes(d);
  return { condition: d.indices(a.shape, 2, 'uint8'), trueValue: a, falseValue: b };
});

const casts = (...targets) =>
  variantsOf(
    targets,
    (type) => `to ${type}`,
    (d, dataType) => ({ ...unary(d), dataType }),
  );
add('cast', CHEAP, ['float32'], casts('float16', 'int32', 'uint32', 'int64', 'int8', 'uint8'));
add('cast', CHEAP, ['float16', 'int32', 'uint32', 'int64', 'int8', 'uint8'], casts('float32'));
add('cast', CHEAP, ['int64', 'uint8'], casts('int32'));

/** Rows of whole blocks of 32, and the shape of their scales. */
const scalings = (callOf) =>
  Object.fromEntries(
    Object.entries({
      'one scale': () => [1, 1],
      'by row': (rows) => [rows, 1],
      'by block': (rows, blocks) => [rows, blocks],
    }).map(([name, scaleShape]) => [
      name,
      (d) => {
        const [rows, blocks] = d.dimensions(2, d.size / 32);
        return callOf(d, d.tensor([rows, 32 * blocks]), scaleShape(rows, blocks));
      },
    ]),
  );
const scales = (dataType, shape) => new Blank(dataType, shape, { range: [0.1, 1], constant: true });
const zeroPoints = (dataType, shape) => new Blank(dataType, shape, { constant: true });
add(
  'quantizeLinear',
  CHEAP,
  FLOATS,
  scalings((d, input, shape) => ({ input, scale: scales(d.dataType, shape), zeroPoint: zeroPoints('int8', shape) })),
);
add(
  'dequantizeLinear',
  CHEAP,
  ['int8', 'uint8', 'uint4'],
  scalings((d, input, shape) => ({ input, scale: scales('float32', shape), zeroPoint: zeroPoints(d.dataType, shape) })),
);

// Reductions and normalisation.

const reducing = (traits) => ({
  ...eachAxis((d, axis) => ({ input: d.ofRank(3, traits), options: { axes: [axis] } })),
  'all axes': (d) => ({ input: d.ofRank(3, traits) }),
  'axes 0 and 2': (d) => ({ input: d.ofRank(3, traits), options: { axes: [0, 2] } }),
  'short rows': (d) => ({ input: d.tensor([...d.dimensions(1, d.size / 3), 3], traits), options: { axes: [1] } }),
  'long columns': (d) => ({ input: d.tensor([...d.dimensions(1, d.size / 3), 3], traits), options: { axes: [0] } }),
});
const reducingAlong = (traits) => eachAxis((d, axis) => ({ input: d.ofRank(3, traits), options: { axes: [axis] } }));
add('reduceSum', CHEAP, SUMMABLE, reducing());
add('reduceMax', CHEAP, EACH_WIDTH, reducing());
add('reduceMin reduceMean reduceL1 reduceL2 reduceSumSquare reduceLogSum', CHEAP, FLOATS, reducingAlong(POSITIVE));
add('reduceProduct', CHEAP, FLOATS, reducingAlong({ range: [0.99, 1.01] }));
add('reduceLogSumExp', TRANSCENDENTAL, FLOATS, reducingAlong());

const along = {
  ...eachAxis((d, axis) => ({ input: d.ofRank(3), axis })),
  'short rows': (d) => ({ input: d.tensor([...d.dimensions(1, d.size / 3), 3]), axis: 1 }),
  'one row': (d) => ({ input: d.ofRank(1), axis: 0 }),
};
add('argMax argMin cumulativeSum', CHEAP, SUMMABLE, along);
add('softmax', TRANSCENDENTAL, FLOATS, along);

const affine = (d, shape) => ({ scale: d.weight(shape), bias: d.weight(shape) });
add(
  'batchNormalization',
  TRANSCENDENTAL,
  FLOATS,
  eachLayout('', (d, layout) => {
    const c = d.width();
    return {
      input: d.image(layout, c),
      mean: d.weight([c]),
      variance: d.weight([c], [1, 2]),
      options: { axis: layout.indexOf('c'), ...affine(d, [c]) },
    };
  }),
);
add(
  'instanceNormalization',
  TRANSCENDENTAL,
  FLOATS,
  eachLayout('', (d, layout) => {
    const c = d.width();
    return { input: d.image(layout, c), options: { layout, ...affine(d, [c]) } };
  }),
);
add(
  'layerNormalization',
  TRANSCENDENTAL,
  FLOATS,
  eachAxis((d, axis) => {
    const input = d.ofRank(3);
    return { input, options: { axes: [axis], ...affine(d, [input.shape[axis]]) } };
  }),
);

// Data movement. `picks` marks operators that read only as much as they write.

const ONE_OF_EACH_SIZE = ['float32', 'float16', 'int64', 'int8'];
add('reshape', CHEAP, ONE_OF_EACH_SIZE, (d) => {
  const input = d.ofRank(2);
  return { input, newShape: input.shape.toReversed() };
});
add('transpose', STRIDED, ONE_OF_EACH_SIZE, {
  ...variantsOf(
    [
      [1, 0],
      [0, 2, 1],
      [1, 0, 2],
      [2, 1, 0],
      [0, 2, 3, 1],
      [0, 2, 1, 3],
    ],
    String,
    (d, permutation) => ({ input: d.ofRank(permutation.length), options: { permutation } }),
  ),
  '3 channels to last': (d) => ({ input: d.image('nchw', 3), options: { permutation: [0, 2, 3, 1] } }),
  '3 channels to first': (d) => ({ input: d.image('nhwc', 3), options: { permutation: [0, 3, 1, 2] } }),
});
add('reverse', CHEAP, ONE_OF_EACH_SIZE, reducingAlong());
add(
  'concat',
  CHEAP,
  ONE_OF_EACH_SIZE,
  eachAxis((d, axis) => ({ inputs: Array(2).fill(d.tensor(d.dimensions(3, d.size / 2))), axis })),
);
add(
  'split',
  CHEAP,
  ONE_OF_EACH_SIZE,
  eachAxis((d, axis) => {
    const shape = d.dimensions(3, d.size / 2);
    return { input: d.tensor(shape.with(axis, 2 * shape[axis])), splits: 2, options: { axis } };
  }),
);

const sliced = (d, strides) => {
  const sizes = d.dimensions(2).map((size, axis) => size * strides[axis]);
  return { input: d.tensor(sizes.map((size) => size + 2)), starts: [1, 1], sizes, options: { strides } };
};
add('slice', CHEAP, ONE_OF_EACH_SIZE, (d) => sliced(d, [1, 1]), { picks: true });
add('slice', STRIDED, ['float32'], { 'every other column': (d) => sliced(d, [1, 2]) }, { picks: true });
add(
  'expand',
  CHEAP,
  ONE_OF_EACH_SIZE,
  eachAxis((d, axis) => {
    const newShape = d.dimensions(3);
    return { input: d.tensor(newShape.with(axis, 1)), newShape };
  }),
);
add(
  'tile',
  CHEAP,
  ONE_OF_EACH_SIZE,
  eachAxis((d, axis) => ({ input: d.tensor(d.dimensions(3, d.size / 3)), repetitions: [1, 1, 1].with(axis, 3) })),
);
add(
  'pad',
  CHEAP,
  ONE_OF_EACH_SIZE,
  variantsOf(['constant', 'edge', 'reflection'], String, (d, mode) => ({
    input: d.image('nchw'),
    beginningPadding: [0, 0, 1, 2],
    endingPadding: [0, 0, 2, 1],
    options: { mode },
  })),
);
add('triangular', CHEAP, ONE_OF_EACH_SIZE, unary);

add(
  'gather',
  STRIDED,
  ONE_OF_EACH_SIZE,
  variantsOf(
    [0, 1],
    (axis) => ['rows', 'columns'][axis],
    (d, axis) => {
      const input = d.ofRank(2);
      return { input, indices: d.indices([input.shape[axis]], input.shape[axis]), options: { axis } };
    },
  ),
);
const elements = (d, axis) => {
  const input = d.ofRank(3);
  return { input, indices: d.indices(input.shape, input.shape[axis]) };
};
const rows = (d) => {
  const input = d.ofRank(2);
  return { input, indices: d.indices([input.shape[0], 1], input.shape[0], 'int64') };
};
const withUpdates = (call) => ({ ...call, updates: call.input });
add(
  'gatherElements',
  STRIDED,
  FLOATS,
  eachAxis((d, axis) => ({ ...elements(d, axis), options: { axis } })),
);
add(
  'scatterElements',
  STRIDED,
  FLOATS,
  eachAxis((d, axis) => ({ ...withUpdates(elements(d, axis)), options: { axis } })),
);
add('gatherND', STRIDED, FLOATS, rows);
add('scatterND', STRIDED, FLOATS, (d) => withUpdates(rows(d)));

// Windows.

const pooled = (name, options) =>
  eachLayout(name, (d, layout) => ({ input: d.image(layout), options: { layout, ...options } }));
const pools = {
  ...pooled('3×3', { windowDimensions: [3, 3], padding: [1, 1, 1, 1] }),
  ...pooled('3×3/2', { windowDimensions: [3, 3], strides: [2, 2] }),
  ...pooled('2×2/2', { windowDimensions: [2, 2], strides: [2, 2] }),
  ...pooled('global', {}),
};
add('maxPool2d', STRIDED, [...FLOATS, 'uint8'], pools);
add('averagePool2d l2Pool2d', STRIDED, FLOATS, pools);

const resampled = (mode, scale) =>
  eachLayout(`${mode} ×${scale}`, (d, layout) => ({
    input: d.image(layout, d.width(), d.size / Math.max(1, scale ** 2)),
    options: { mode, scales: [scale, scale], axes: [layout.indexOf('h'), layout.indexOf('w')] },
  }));
add('resample2d', STRIDED, [...FLOATS, 'uint8'], {
  ...resampled('linear', 2),
  ...resampled('linear', 0.75),
  ...resampled('nearest-neighbor', 2),
  ...resampled('nearest-neighbor', 1.5),
});

// Products.

/** Sizes for a product of about `d.size` elements in all. */
const sides = (d, share = 1) => d.dimensions(3, ((d.size * share) / 6) ** 1.5);
const matmulFlops = { flops: ({ a }, outputs) => 2 * outputs * a.shape.at(-1) };
add(
  'matmul',
  NEAR_PEAK,
  FLOATS,
  {
    weights: (d, [m, n, k] = sides(d)) => ({ a: d.tensor([m, k]), b: d.weight([k, n]) }),
    'two inputs': (d, [m, n, k] = sides(d)) => ({ a: d.tensor([m, k]), b: d.tensor([k, n]) }),
    batched: (d, [m, n, k] = sides(d, 1 / 12)) => ({ a: d.tensor([12, m, k]), b: d.tensor([12, k, n]) }),
    tall: (d, [n, k] = [d.width(), d.width()]) => ({ a: d.tensor([Math.ceil(d.size / k), k]), b: d.weight([k, n]) }),
  },
  matmulFlops,
);
add('matmul', CHEAP, FLOATS, {
  'one row': (d, [k, n] = d.dimensions(2)) => ({ a: d.tensor([1, k]), b: d.weight([k, n]) }),
});
add(
  'gemm',
  NEAR_PEAK,
  FLOATS,
  {
    'b transposed': (d, [m, n, k] = sides(d)) => ({
      a: d.tensor([m, k]),
      b: d.weight([n, k]),
      options: { c: d.weight([n]), bTranspose: true },
    }),
    'a transposed': (d, [m, n, k] = sides(d)) => ({
      a: d.tensor([k, m]),
      b: d.tensor([k, n]),
      options: { aTranspose: true, alpha: 0.5 },
    }),
  },
  { flops: ({ a, aTranspose }, outputs) => 2 * outputs * a.shape[aTranspose ? 0 : 1] },
);

/** @param channels given the draw, the groups and each one's input and output channels */
const convolution =
  (filterLayout) =>
  (name, side, options, channels = (d) => [1, d.width(), d.width()]) =>
    eachLayout(name, (d, inputLayout) => {
      const [groups, inputs, outputs] = channels(d);
      const leading = filterLayout === 'oihw' ? [groups * outputs, inputs] : [groups * inputs, outputs];
      return {
        input: d.image(
          inputLayout,
          groups * inputs,
          inputs === 1 ? d.size : (d.size * inputs) / (4 * Math.max(inputs, outputs)),
        ),
        filter: d.weight([...leading, side, side]),
        options: { ...options, groups, inputLayout, filterLayout, bias: d.weight([groups * outputs]) },
      };
    });
const [forward, backward] = [convolution('oihw'), convolution('iohw')];
const SAME = { padding: [1, 1, 1, 1] };
const HALVED = { ...SAME, strides: [2, 2] };
const depthwise = (d) => [d.width(), 1, 1];
add(
  'conv2d',
  NEAR_PEAK,
  FLOATS,
  {
    ...forward('3×3', 3, SAME),
    ...forward('1×1', 1, {}),
    ...forward('3×3/2', 3, HALVED),
    ...forward('5×5', 5, SAME),
    ...forward('dilated', 3, { ...SAME, dilations: [2, 2] }),
    ...forward('grouped', 3, HALVED, (d) => [3, d.width(), d.width()]),
    ...forward('3 channels', 3, HALVED, (d) => [1, 3, d.width()]),
  },
  { flops: ({ filter }, outputs) => 2 * outputs * elementCount(filter.shape.slice(1)) },
);
add('conv2d', STRIDED, FLOATS, {
  ...forward('depthwise 3×3', 3, SAME, depthwise),
  ...forward('depthwise 3×3/2', 3, HALVED, depthwise),
});
add(
  'convTranspose2d',
  NEAR_PEAK,
  FLOATS,
  { ...backward('4×4/2', 4, HALVED), ...backward('2×2/2', 2, { strides: [2, 2] }), ...backward('3×3', 3, SAME) },
  {
    flops: ({ input, filter }) => 2 * elementCount(input.shape) * elementCount(filter.shape.slice(1)),
  },
);

function recurrent(gates, states) {
  return (d) => {
    const [batch, inputSize, hiddenSize] = [d.width(), 2 * d.width(), 2 * d.width()];
    const steps = Math.ceil(d.width() / 8);
    const [sequence, directions] = states ? [[], []] : [[steps], [1]];
    const weight = (...shape) => d.weight([...directions, gates * hiddenSize, ...shape]);
    return {
      input: d.tensor([...sequence, batch, inputSize]),
      weight: weight(inputSize),
      recurrentWeight: weight(hiddenSize),
      ...(states ? Object.fromEntries(states.map((state) => [state, d.tensor([batch, hiddenSize])])) : { steps }),
      hiddenSize,
      options: { bias: weight(), recurrentBias: weight() },
    };
  };
}
const recurrentFlops = {
  flops: ({ input, weight, recurrentWeight }) =>
    2 * elementCount(input.shape.slice(0, -1)) * (elementCount(weight.shape) + elementCount(recurrentWeight.shape)),
};
add('gru', NEAR_PEAK, FLOATS, recurrent(3), recurrentFlops);
add('lstm', NEAR_PEAK, FLOATS, recurrent(4), recurrentFlops);
add('gruCell', NEAR_PEAK, FLOATS, recurrent(3, ['hiddenState']), recurrentFlops);
add('lstmCell', NEAR_PEAK, FLOATS, recurrent(4, ['hiddenState', 'cellState']), recurrentFlops);
