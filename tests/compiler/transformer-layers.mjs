// Families as in layers.mjs, of what frameworks spell out in many operators and the compiler runs as one.
import { listOf } from '../operators/plain.mjs';
import { finished } from './layers.mjs';
import { axesOf, eitherWay, operand } from './surroundings.mjs';

const squared = (g, x) => (g.chance() ? g.mul(x, x) : g.pow(x, g.filled(2)));

function meanOver(g, x, axes) {
  if (g.chance(0.7)) return g.reduceMean(x, { axes, keepDimensions: true });
  const kept = x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size));
  return g.reshape(g.reduceMean(x, { axes }), kept);
}

const overRoot = (g, x, spread) =>
  g.pick([
    () => g.div(x, g.sqrt(spread)),
    () => eitherWay(g, 'mul', x, g.reciprocal(g.sqrt(spread))),
    () => eitherWay(g, 'mul', x, g.div(g.filled(1), g.sqrt(spread))),
    () => eitherWay(g, 'mul', x, g.pow(spread, g.filled(-0.5))),
  ])();

/** A layer norm, or an RMS norm, in one of its spellings. A near miss replaces some of its parts. */
export function spelledNorm(g, x, axes, parts = {}) {
  const {
    centre = () => g.sub(x, meanOver(g, x, axes)),
    square = (deviation) => squared(g, deviation),
    average = (squares) => meanOver(g, squares, axes),
    epsilon = g.filled(0.25),
    divide = (deviation, spread) => overRoot(g, deviation, spread),
  } = parts;
  const deviation = centre();
  return divide(deviation, eitherWay(g, 'add', average(square(deviation)), epsilon));
}

export function spelledGelu(
  g,
  x,
  { divisor = Math.SQRT2, one = g.filled(1), half = 0.5, gated = x, erf = 'erf' } = {},
) {
  const argument = g.chance() ? g.div(x, g.filled(divisor)) : eitherWay(g, 'mul', x, g.filled(1 / divisor));
  const factors = g.shuffled([gated, eitherWay(g, 'add', g[erf](argument), one), g.filled(half)]);
  return eitherWay(g, 'mul', g.mul(factors[0], factors[1]), factors[2]);
}

const MASKS = [
  (_g, scores) => scores,
  (g, scores) => eitherWay(g, 'add', scores, operand(g, g.narrowed(scores.shape), { constant: g.chance() })),
  (g, scores) => {
    const [queries, keys] = scores.shape.slice(-2);
    const causal = listOf(queries * keys, (i) =>
      BigInt(i % keys <= Math.floor(i / keys) + Math.max(keys - queries, 0)),
    );
    const visible = g.leaf([queries, keys], { dataType: 'uint8', constant: g.chance(), kind: causal });
    return g.where(visible, scores, g.filled(g.pick([-Infinity, -1e9])));
  },
  (g, scores) => {
    // Padding on the left hides the first keys, and at times all of them.
    const keys = scores.shape.at(-1);
    const hidden = g.integer(0, keys);
    return g.add(scores, g.leaf([keys], { kind: listOf(keys, (key) => (key < hidden ? -Infinity : 0)) }));
  },
];

/** Attention as it is exported: heads split off by transposes, and maybe shared by several queries' heads. */
export function spelledAttention(
  g,
  { queries, keys, depth, width },
  { inputs },
  weigh = (scores) => g.softmax(scores, 3),
) {
  const [batch, groups, perGroup] = [g.integer(1, 2), g.integer(1, 2), g.pick([1, 1, 3])];
  const heads = groups * perGroup;
  const byHead = (count, rows, columns) =>
    g.chance()
      ? operand(g, [batch, count, rows, columns], { kind: inputs(1) })
      : g.transpose(g.leaf([batch, rows, count, columns], { kind: inputs(1) }), { permutation: [0, 2, 1, 3] });
  const shared = (columns) => {
    const own = byHead(groups, keys, columns);
    if (groups === 1 && g.chance()) return own;
    const repeated = g.expand(g.reshape(own, [batch, groups, 1, keys, columns]), [
      batch,
      groups,
      perGroup,
      keys,
      columns,
    ]);
    return g.reshape(repeated, [batch, heads, keys, columns]);
  };
  const [q, k, v] = [byHead(heads, queries, depth), shared(depth), shared(width)];
  const product = g.matmul(q, g.transpose(k, { permutation: [0, 1, 3, 2] }));
  const scaled = g.chance() ? g.div(product, g.filled(depth ** 0.5 / 4)) : g.mul(g.filled(4 / depth ** 0.5), product);
  return g.matmul(weigh(g.pick(MASKS)(g, scaled)), v);
}

export const fewTokens = (g) => ({
  queries: g.integer(2, 20),
  keys: g.integer(2, 20),
  depth: g.integer(2, 20),
  width: g.integer(2, 20),
});

const attention = (drawSizes) => ({
  step: /^attention/,
  draw: (g, kinds) => finished(g, spelledAttention(g, { ...fewTokens(g), ...drawSizes(g) }, kinds), 3),
});

const elementwise = (step, spell) => ({
  step,
  draw(g, { inputs }) {
    const shape = listOf(g.integer(1, 4), () => g.integer(2, 9));
    return finished(g, spell(g, operand(g, shape, { kind: inputs(3) })), shape.length - 1);
  },
});

function adjacentAxes(g, x) {
  const first = g.axis(x);
  return g.chance() ? [x.shape.length - 1] : axesOf(x.shape).slice(first, first + g.integer(1, 2));
}

export const TRANSFORMER_LAYERS = {
  'spelled-out layer norms': {
    seeds: 16,
    ...elementwise(/^normalize/, (g, x) => spelledNorm(g, x, adjacentAxes(g, x))),
  },
  'spelled-out RMS norms': {
    seeds: 16,
    ...elementwise(/^normalize/, (g, x) => spelledNorm(g, x, adjacentAxes(g, x), { centre: () => x })),
  },
  'spelled-out GELUs': { seeds: 16, ...elementwise(/Gelu/, spelledGelu) },
  'spelled-out SiLUs': { seeds: 6, ...elementwise(/Silu/, (g, x) => eitherWay(g, 'mul', x, g.sigmoid(x))) },
  'attentions over few tokens': { seeds: 24, ...attention(() => ({})) },
  'attentions of one query': { seeds: 6, ...attention((g) => ({ queries: 1, keys: g.integer(2, 700) })) },
  'attentions over many tokens': {
    seeds: 2,
    ...attention((g) => ({ queries: g.integer(50, 110), keys: g.integer(100, 270), depth: g.integer(20, 70) })),
  },
};
