// Families as in layers.mjs, of products, convolutions and gathers whose constants stay quantised.
import { values } from '../operators/draw.mjs';
import { listOf, rangeOf } from '../operators/plain.mjs';
import { finished, inLayout } from './layers.mjs';
import { operand } from './surroundings.mjs';

/**
 * Dequantised codes of the whole range, with a scale and a zero point for each of `blocks`, that come to about
 * `magnitude`. Some are symmetric, with every zero point in the middle.
 */
export function dequantized(g, dataType, shape, blocks, { magnitude = 1, constant = true } = {}) {
  const [low, high] = rangeOf(dataType).map(Number);
  const codes = { dataType, kind: () => BigInt(g.integer(low, high)) };
  const step = magnitude / (high - low);
  const scale = g.leaf(blocks, { constant, kind: values.between(step, 2 * step) });
  const zeroPoints = g.chance(0.3) ? { dataType, kind: () => BigInt((low + high + 1) / 2) } : codes;
  return g.dequantizeLinear(g.leaf(shape, { ...codes, constant }), scale, g.leaf(blocks, { ...zeroPoints, constant }));
}

/** Weights [K N], stored that way, or transposed, or in blocks as ONNX Runtime's MatMulNBits has them. */
export function quantizedWeights(g, dataType, blocks, blockSize, n) {
  const k = blocks * blockSize;
  const scales = g.pick([n, n, 1]);
  const stored = (shape, parameters) => dequantized(g, dataType, shape, parameters, { magnitude: k ** -0.5 });
  return g.pick([
    () => stored([k, n], [blocks, scales]),
    () => g.transpose(stored([n, k], [scales, blocks])),
    () => g.transpose(g.reshape(stored([n, blocks, blockSize], [n, blocks, 1]), [n, k])),
  ])();
}

const someRows = (g) => g.pick([[1], [1, 1], [g.integer(2, 9)], [2, g.integer(5, 30)]]);

const blockProducts = (bits, drawBlocks) => ({
  step: new RegExp(`^${bits}-bit matmul`),
  draw(g, { inputs }) {
    const weights = quantizedWeights(g, g.pick([`int${bits}`, `uint${bits}`]), ...drawBlocks(g), g.integer(1, 45));
    const y = g.matmul(operand(g, [...someRows(g), weights.shape[0]], { kind: inputs(1) }), weights);
    return finished(g, y, y.shape.length - 1);
  },
});

const fewBlocks = (g) => (g.chance(0.3) ? [1, g.integer(1, 90)] : [g.integer(2, 5), g.pick([8, 16, 24, 32, 128])]);
const manyBlocks = (g) => (g.chance() ? [1, g.integer(1000, 2500)] : [g.integer(33, 70), 32]);

const bytes = (g) => g.pick(['int8', 'uint8']);
const activations = (g, shape) =>
  dequantized(g, bytes(g), shape, g.pick([[], shape.map(() => 1)]), { constant: false });

const integerProducts = (fewestPairs, mostPairs) => ({
  step: /^int8 product/,
  draw(g) {
    const k = 2 * g.integer(fewestPairs, mostPairs);
    const y = g.matmul(activations(g, [...someRows(g), k]), quantizedWeights(g, bytes(g), 1, k, g.integer(1, 40)));
    return finished(g, y, y.shape.length - 1);
  },
});

const integerConvolutions = (leastSide, mostSide) => ({
  step: /^int8 product/,
  draw(g) {
    const [inputLayout, filterLayout] = [g.pick(['nchw', 'nhwc']), g.pick(['oihw', 'hwio', 'ohwi', 'ihwo'])];
    const [h, w, i, o] = [
      g.integer(leastSide, mostSide),
      g.integer(leastSide, mostSide),
      2 * g.integer(4, 12),
      g.integer(1, 20),
    ];
    const x = activations(
      g,
      inLayout(inputLayout, { n: g.integer(1, 2), h: 2 * h + g.integer(0, 6), w: 2 * w + g.integer(0, 6), c: i }),
    );
    const blocks = inLayout(filterLayout, { h: 1, w: 1, i: 1, o: g.pick([1, o]) });
    const magnitude = (h * w * i) ** -0.5;
    const filter = dequantized(g, bytes(g), inLayout(filterLayout, { h, w, i, o }), blocks, { magnitude });
    const [strides, dilations] = listOf(2, () => listOf(2, () => g.integer(1, 2)));
    const window = { strides, dilations, padding: listOf(4, () => g.integer(0, 2)) };
    const bias = g.maybe(() => g.constant([o]));
    const y = g.conv2d(x, filter, { ...window, groups: 1, inputLayout, filterLayout, bias });
    return finished(g, y, inputLayout.indexOf('c'));
  },
});

/** Those that read nothing but codes have no input that could be infinite. */
export const QUANTIZED_LAYERS = {
  'products with 4-bit weights': { seeds: 20, ...blockProducts(4, fewBlocks) },
  'products with 8-bit weights': { seeds: 20, ...blockProducts(8, fewBlocks) },
  'deep products with 4-bit weights': { seeds: 2, ...blockProducts(4, manyBlocks) },
  'deep products with 8-bit weights': { seeds: 2, ...blockProducts(8, manyBlocks) },
  'int8 products': { seeds: 12, isAlwaysFinite: true, ...integerProducts(4, 40) },
  'deep int8 products': { seeds: 2, isAlwaysFinite: true, ...integerProducts(1025, 2500) },
  'int8 convolutions': { seeds: 12, isAlwaysFinite: true, ...integerConvolutions(1, 3) },
  'int8 convolutions with many taps': { seeds: 1, isAlwaysFinite: true, ...integerConvolutions(9, 10) },
};
