// Random products and convolutions, a family for each fast path. A family has the `step` that it must come to, and
// `draw(g, { inputs, weights })`, which gives the outputs. Those two are the kinds of element, for a given magnitude.
import { values } from '../operators/draw.mjs';
import { listOf } from '../operators/plain.mjs';
import { operand, outputsFrom, withEpilogue } from './surroundings.mjs';

const ordinary = (magnitude) => values.between(-magnitude, magnitude);
export const ORDINARY = { inputs: ordinary, weights: ordinary };

/** Inputs as they are after a ReLU. Their mean is far from zero, which costs some algorithms accuracy. */
export const RECTIFIED = { ...ORDINARY, inputs: (magnitude) => values.between(0, magnitude) };

/** Ordinary elements, but for about three in a tensor. */
export const seldomFinite = (magnitude) => (g, dataType, count) =>
  g.chance(3 / (count + 10)) ? g.pick([Infinity, -Infinity, Number.NaN]) : ordinary(magnitude)(g, dataType);

/** Weights under which a sum of `depth` products is as large as its inputs. */
const weightsFor = (g, shape, depth, { weights }) =>
  operand(g, shape, { constant: g.chance(0.7), kind: weights(Math.sqrt(3 / depth)) });

export const finished = (g, y, channelAxis) => outputsFrom(g, withEpilogue(g, y, channelAxis), channelAxis);

/** @param drawSizes gives M, N and K, and maybe the leading axes of both operands */
const products = (drawSizes, step = /^matmul/) => ({
  step,
  draw(g, kinds) {
    const [m, n, k, [aBatches, bBatches] = [[], []]] = drawSizes(g);
    const a = operand(g, [...aBatches, m, k], { kind: kinds.inputs(1) });
    const y = g.matmul(a, weightsFor(g, [...bBatches, k, n], k, kinds));
    return finished(g, y, y.shape.length - 1);
  },
});

export const inLayout = (layout, sizes) => [...layout].map((letter) => sizes[letter]);
const pair = (g, low, high) => listOf(2, () => g.integer(low, high));
const spanOf = (size, dilation) => (size - 1) * dilation + 1;

/** A layer is a `window`, `groups`, each group's `outputs`, and conv2d's options. */
function convolve(g, x, inputLayout, { window: [h, w], groups = 1, outputs, ...options }, kinds) {
  const depth = x.shape[inputLayout.indexOf('c')] / groups;
  const filterLayout = g.pick(['oihw', 'hwio', 'ohwi', 'ihwo']);
  const filter = weightsFor(g, inLayout(filterLayout, { h, w, i: depth, o: groups * outputs }), h * w * depth, kinds);
  const bias = g.maybe(() => g.leaf([groups * outputs], { constant: g.chance(0.7) }));
  const padding = kinds.unpadded ? undefined : options.padding;
  return g.conv2d(x, filter, { ...options, padding, groups, inputLayout, filterLayout, bias });
}

/** @param drawLayers gives the image's sizes and whether it must be dense, then the layers */
const convolutions = (step, drawLayers) => ({
  step,
  draw(g, kinds) {
    const [{ n = 1, h, w, c, isDense }, first, ...rest] = drawLayers(g);
    const layout = g.pick(['nchw', 'nhwc']);
    const [height, width] = [h, w].map((size, i) => Math.max(size, spanOf(first.window[i], first.dilations?.[i] ?? 1)));
    const [shape, kind] = [inLayout(layout, { n, h: height, w: width, c }), kinds.inputs(1)];
    const x = isDense ? g.leaf(shape, { kind }) : operand(g, shape, { kind });
    let y = convolve(g, x, layout, first, kinds);
    for (const layer of rest) y = convolve(g, g.pick(BETWEEN_LAYERS)(g, y, layout), layout, layer, kinds);
    return finished(g, y, layout.indexOf('c'));
  },
});

const BETWEEN_LAYERS = [
  (_g, y) => y,
  (g, y) => g.clamp(y, { minValue: 0, maxValue: 6 }),
  (g, y) => g.hardSwish(y),
  (g, y) => g.relu(g.add(y, g.leaf(y.shape))),
  (g, y, layout) => g.prelu(y, g.constant(y.shape.map((size, axis) => (layout[axis] === 'c' ? size : 1)))),
];

const image = (g, c, most = 13) => ({ n: g.pick([1, 1, 2, 3]), h: g.integer(1, most), w: g.integer(1, most), c });
const anyPadding = (g, most = 3) => listOf(4, () => g.integer(0, most));

const anyWindow = (g, most = 4) => ({
  window: pair(g, 1, most),
  strides: g.maybe(() => pair(g, 1, 3)),
  dilations: g.maybe(() => pair(g, 1, 3)),
  padding: g.maybe(() => anyPadding(g, 5)),
});

function squareWindow(g, sizes) {
  const [size, stride] = [g.pick(sizes), g.integer(1, 2)];
  const padding = g.chance() ? listOf(4, () => size >> 1) : anyPadding(g, size - 1);
  return { window: [size, size], strides: [stride, stride], padding };
}

const pointwise = (outputs) => ({ window: [1, 1], outputs });

/** An image that is large enough to be streamed at `channels`, and has `c` channels itself. */
function largeImage(g, channels, c, shrinkage = 1) {
  const w = g.integer(22, 45);
  return { n: g.pick([1, 1, 1, 2]), h: (Math.ceil(33000 / channels / w) + 4) * shrinkage, w: (w + 4) * shrinkage, c };
}

const winograd = (drawSizes) =>
  convolutions(/^winograd conv/, (g) => {
    const { depth, outputs, groups = 1, taps = 3, ...sizes } = drawSizes(g);
    return [
      { ...sizes, c: groups * depth },
      { window: [taps, taps], padding: anyPadding(g, g.pick([1, 1, 2, 7])), groups, outputs },
    ];
  });

/** @param drawLayer gives the `groups`, each one's `outputs`, and the window */
const transposedConvolutions = (step, drawLayer) => ({
  step,
  draw(g, kinds) {
    const [inputLayout, filterLayout] = [g.pick(['nchw', 'nhwc']), g.pick(['iohw', 'hwoi', 'ohwi'])];
    const { groups, outputs: o, window, ...geometry } = drawLayer(g);
    const depth = g.integer(1, 20);
    const x = operand(g, inLayout(inputLayout, image(g, groups * depth, 8)), { kind: kinds.inputs(1) });
    const [h, w] = window;
    const filter = weightsFor(g, inLayout(filterLayout, { h, w, i: groups * depth, o }), h * w * depth, kinds);
    const bias = g.maybe(() => g.constant([groups * o]));
    const options = { ...geometry, groups, inputLayout, filterLayout, bias };
    return finished(g, g.convTranspose2d(x, filter, options), inputLayout.indexOf('c'));
  },
});

function anyTransposedLayer(g) {
  const { window, strides = [1, 1], dilations = [1, 1] } = anyWindow(g);
  const padding = listOf(4, (side) => g.integer(0, (spanOf(window[side >> 1], dilations[side >> 1]) - 1) >> 1));
  const outputPadding = strides.map((stride) => g.integer(0, stride - 1));
  const [groups, outputs] = g.chance() ? [1, g.integer(8, 20)] : [g.integer(2, 5), g.integer(1, 9)];
  return { groups, outputs, window, strides, dilations, padding, outputPadding };
}

/** `seeds` is how many a quick run takes: fewer where the references are slow. */
export const LAYERS = {
  'small products': { seeds: 40, ...products((g) => [g.integer(1, 20), g.integer(1, 40), g.integer(1, 20)]) },
  'products with few rows': { seeds: 10, ...products((g) => [g.integer(1, 3), g.integer(30, 300), g.integer(1, 70)]) },
  'products with few columns': {
    seeds: 10,
    ...products((g) => [g.integer(30, 400), g.integer(1, 9), g.integer(1, 40)]),
  },
  'deep products': { seeds: 4, ...products((g) => [g.integer(1, 9), g.integer(1, 20), g.integer(1020, 3100)]) },
  'batched products': {
    seeds: 30,
    ...products((g) => {
      const batches = listOf(g.integer(1, 3), () => g.integer(1, 4));
      return [g.pick([1, g.integer(2, 30)]), g.integer(1, 20), g.integer(1, 12), g.broadcastable(batches, 2)];
    }),
  },
  'products of many tiles': { seeds: 2, ...products((g) => listOf(3, () => g.integer(100, 230))) },
  'products with large weights': {
    seeds: 1,
    ...products((g) => [g.integer(1, 14), g.integer(250, 330), g.integer(1030, 1100)]),
  },
  'products of few rows with large weights': {
    seeds: 8,
    ...products((g) => [g.integer(1, 7), g.integer(100, 140), g.pick([g.integer(260, 400), g.integer(1030, 1100)])]),
  },
  'Strassen products': {
    seeds: 2,
    ...products((g) => [g.integer(96, 130), g.integer(128, 160), 2 * g.integer(128, 160)], /^strassen matmul/),
  },
  'Strassen convolutions': {
    seeds: 2,
    ...convolutions(/^strassen conv/, (g) => [
      { n: g.integer(1, 2), h: g.integer(9, 10), w: g.integer(11, 13), c: 2 * g.integer(128, 140), isDense: true },
      pointwise(g.integer(128, 150)),
    ]),
  },

  'pointwise convolutions': {
    seeds: 15,
    ...convolutions(/^(pointwise|direct) conv/, (g) => [image(g, g.integer(1, 40)), pointwise(g.integer(1, 40))]),
  },
  'direct convolutions': {
    seeds: 20,
    ...convolutions(/^direct conv/, (g) => [
      image(g, g.integer(16, 24)),
      { ...anyWindow(g), strides: [g.integer(2, 3), g.integer(1, 2)], outputs: g.integer(1, 20) },
    ]),
  },
  'convolutions with very many taps or channels': {
    seeds: 3,
    ...convolutions(/^direct conv/, (g) => {
      const [window, c] = g.pick([
        [pair(g, 9, 12), g.integer(16, 19)],
        [[1, 2], g.integer(8193, 8300)],
        [[2, 2], g.integer(300, 1100)],
      ]);
      return [image(g, c, 2), { window, padding: anyPadding(g, 1), outputs: g.integer(1, 9) }];
    }),
  },
  'convolutions of shallow inputs': {
    seeds: 20,
    ...convolutions(/^(pointwise|direct) conv/, (g) => [
      image(g, g.integer(1, 7), 17),
      { ...(g.chance() ? squareWindow(g, [2, 3, 4, 7]) : anyWindow(g)), outputs: g.integer(1, 18) },
    ]),
  },
  'grouped convolutions': {
    seeds: 15,
    ...convolutions(/^(pointwise|direct) conv/, (g) => {
      const groups = g.integer(2, 5);
      return [image(g, groups * g.integer(2, 7), 9), { ...anyWindow(g, 3), groups, outputs: g.integer(1, 11) }];
    }),
  },
  'transposed convolutions': { seeds: 15, ...transposedConvolutions(/^transposed conv/, anyTransposedLayer) },
  'transposed convolutions whose windows tile the output': {
    seeds: 6,
    ...transposedConvolutions(/^matmul/, (g) => {
      const window = pair(g, 1, 4);
      return { groups: 1, outputs: g.integer(1, 7), window, strides: window };
    }),
  },

  'depthwise convolutions with square windows': {
    seeds: 15,
    ...convolutions(/^depthwise conv/, (g) => {
      const groups = g.integer(2, 21);
      return [
        { ...image(g, groups, 8), w: g.integer(1, 36) },
        { ...squareWindow(g, [3, 3, 5, 7]), groups, outputs: 1 },
      ];
    }),
  },
  'depthwise convolutions with any window and multiplier': {
    seeds: 20,
    ...convolutions(/^depthwise conv/, (g) => {
      const groups = g.integer(2, 13);
      return [image(g, groups), { ...anyWindow(g, 5), groups, outputs: g.pick([1, 1, 2, 3]) }];
    }),
  },
  'depthwise convolutions that are cut across channels or rows': {
    seeds: 2,
    ...convolutions(/^depthwise conv/, (g) => {
      const [w, groups] = g.pick([
        [g.integer(20, 40), g.integer(70, 150)],
        [g.integer(2800, 3500), g.integer(2, 5)],
      ]);
      return [
        { h: 4, w, c: groups },
        { ...squareWindow(g, [3]), groups, outputs: 1 },
      ];
    }),
  },

  'convolutions streamed into depthwise ones': {
    seeds: 2,
    ...convolutions(/^conv > depthwise conv/, (g) => {
      const groups = g.integer(17, 70);
      const first = g.pick([pointwise(groups), { window: [2, 2], padding: anyPadding(g, 1), outputs: groups }]);
      const window = g.chance() ? squareWindow(g, [3, 5]) : anyWindow(g, 3);
      return [largeImage(g, groups, g.pick([3, 9, 17])), first, { ...window, groups, outputs: 1 }];
    }),
  },
  'depthwise convolutions streamed into pointwise ones': {
    seeds: 2,
    ...convolutions(/^depthwise conv > pointwise conv/, (g) => {
      const groups = g.integer(17, 70);
      const depthwise = { window: pair(g, 2, 3), dilations: pair(g, 1, 2), padding: anyPadding(g), groups, outputs: 1 };
      return [largeImage(g, groups, groups), depthwise, pointwise(g.integer(1, 20))];
    }),
  },
  'inverted residual blocks': {
    seeds: 2,
    ...convolutions(/^conv > depthwise conv > pointwise conv/, (g) => {
      const groups = g.integer(17, 70);
      const depthwise = { window: [3, 3], padding: anyPadding(g, 2), groups, outputs: 1 };
      return [largeImage(g, groups, g.integer(2, 12)), pointwise(groups), depthwise, pointwise(g.integer(1, 20))];
    }),
  },

  'Winograd convolutions': {
    seeds: 6,
    ...winograd((g) => ({
      h: g.integer(15, 22),
      w: g.integer(15, 22),
      depth: g.integer(24, 45),
      outputs: g.integer(25, 45),
    })),
  },
  'Winograd convolutions by 5×5 filters': {
    seeds: 6,
    ...winograd((g) => ({
      taps: 5,
      groups: g.pick([1, 1, 2]),
      h: g.integer(14, 18),
      w: g.integer(14, 25),
      depth: g.pick([g.integer(17, 40), g.integer(17, 40), g.integer(129, 300)]),
      outputs: g.integer(17, 30),
    })),
  },
  'Winograd convolutions in batches and groups': {
    seeds: 2,
    ...winograd((g) => {
      const [n, groups] = pair(g, 2, 3);
      return {
        n,
        groups,
        h: g.integer(9, 10),
        w: g.integer(9, 14),
        depth: g.integer(24, 35),
        outputs: g.integer(17, 23),
      };
    }),
  },
  'Winograd convolutions of wide images': {
    seeds: 2,
    ...winograd((g) => ({
      h: g.integer(5, 6),
      w: g.integer(90, 150),
      depth: g.integer(20, 30),
      outputs: g.integer(17, 23),
    })),
  },
  'Winograd convolutions of up to 1,024 channels': {
    seeds: 2,
    ...winograd((g) => {
      const depth = g.pick([1024, g.integer(129, 1023)]);
      return { h: g.integer(9, 14), w: g.integer(9, 14), depth, outputs: g.integer(17, 20) };
    }),
  },
};
