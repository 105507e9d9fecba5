// Small whole networks, with enough work in each layer to be shared among threads.
import { values } from '../operators/draw.mjs';
import { inLayout } from './layers.mjs';

export const weights = (g, shape, depth) =>
  g.constant(shape, { kind: values.between(-Math.sqrt(3 / depth), Math.sqrt(3 / depth)) });

/** A convolution with a bias that keeps the image's size at stride 1, with its filter laid out as frameworks do. */
export function convolution(g, layout, x, o, size, { groups = 1, stride = 1 } = {}) {
  const i = x.shape[layout.indexOf('c')] / groups;
  const filterLayout = layout === 'nchw' ? 'oihw' : groups > 1 ? 'ihwo' : 'ohwi';
  const filter = weights(g, inLayout(filterLayout, { o, i, h: size, w: size }), i * size * size);
  const window = { strides: [stride, stride], padding: Array(4).fill(size >> 1) };
  return g.conv2d(x, filter, { ...window, groups, bias: g.constant([o]), inputLayout: layout, filterLayout });
}

/** One of each kind of block that image networks are made of. It gives an image. */
export function convolutionalNetwork(g, layout) {
  const axis = layout.indexOf('c');
  const image = [layout.indexOf('h'), layout.indexOf('w')];
  const conv = (...args) => convolution(g, layout, ...args);
  const alongChannels = (c, otherwise = 0) => [0, 1, 2, 3].map((each) => (each === axis ? c : otherwise));

  const stem = g.hardSwish(conv(g.leaf(inLayout(layout, { n: 1, h: 61, w: 67, c: 3 })), 24, 3, { stride: 2 }));
  const wide = g.relu(conv(g.relu(conv(stem, 72, 1)), 72, 3, { groups: 72 }));
  const inverted = g.add(conv(wide, 24, 1), stem);

  const squeezed = g.reduceMean(inverted, { axes: image, keepDimensions: true });
  const excited = g.mul(inverted, g.sigmoid(conv(g.relu(conv(squeezed, 6, 1)), 24, 1)));

  const pooled = g.maxPool2d(excited, { windowDimensions: [3, 3], strides: [2, 2], padding: [1, 1, 1, 1], layout });
  const widened = g.add(conv(pooled, 40, 3), g.pad(pooled, [0, 0, 0, 0], alongChannels(16)));
  const normalized = g.batchNormalization(conv(widened, 40, 3), g.constant([40]), g.filled(2, [40]), { axis });
  const activated = g.prelu(g.instanceNormalization(normalized, { layout }), g.constant(alongChannels(40, 1)));

  const half = g.slice(activated, alongChannels(20), activated.shape.with(axis, 20));
  const enlarged = g.resample2d(conv(half, 12, 1), { axes: image, sizes: [31, 34], mode: 'linear' });
  return conv(g.concat([enlarged, excited], axis), 5, 3);
}

export function transformer(g, { tokens = 45, heads = 3, depth = 20 } = {}) {
  const width = heads * depth;
  const dense = (x, size) => g.add(g.matmul(x, weights(g, [x.shape[2], size], x.shape[2])), g.constant([size]));
  const norm = (x) => g.layerNormalization(x, { axes: [2], scale: g.constant([width]), bias: g.constant([width]) });
  const byHead = (x, permutation) =>
    g.transpose(g.reshape(dense(x, width), [1, tokens, heads, depth]), { permutation });

  const x = g.leaf([1, tokens, width]);
  const normal = norm(x);
  const scores = g.matmul(byHead(normal, [0, 2, 1, 3]), byHead(normal, [0, 2, 3, 1]));
  const mixed = g.matmul(g.softmax(g.mul(scores, g.filled(depth ** -0.5)), 3), byHead(normal, [0, 2, 1, 3]));
  const attended = g.add(x, dense(g.reshape(g.transpose(mixed, { permutation: [0, 2, 1, 3] }), x.shape), width));
  return g.add(attended, dense(g.gelu(dense(norm(attended), 4 * width)), width));
}
