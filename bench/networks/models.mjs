// Networks of families that the kernels were not tuned on, with odd sizes and channel counts. Each is a function that
// describes itself to a recorder, which supplies seeded weights; its last operator gives the output.

/**
 * Images are NCHW, and every window keeps the image's size at stride 1.
 * @typedef {{ shape: number[] }} Value
 * @typedef {object} Net
 * @property {(shape: number[]) => Value} input
 * @property {(shape: number[], scale: number, offset?: number) => Value} constant
 * @property {(x: Value, channels: number, size: number, options?: ConvOptions) => Value} conv
 * @property {(x: Value, size: number, stride: number) => Value} maxPool
 * @property {(x: Value) => Value} globalAverage
 * @property {(x: Value) => Value} upsample
 * @property {(...parts: Value[]) => Value} concatChannels
 * @property {(x: Value, units: number, gain?: number) => Value} dense
 * @property {(a: Value, b: Value) => Value} matmul
 * @property {(x: Value) => Value} layerNorm
 * @property {(x: Value, y: Value) => Value} add
 * @property {(x: Value, y: Value) => Value} mul
 * @property {(x: Value, factor: number) => Value} scale
 * @property {(x: Value, shape: number[]) => Value} reshape
 * @property {(x: Value, order: number[]) => Value} transpose
 * @property {(activation: string, x: Value) => Value} apply
 * @typedef {{ stride?: number, depthwise?: boolean, gain?: number }} ConvOptions
 */

/** @type {(net: Net, x: Value, channels: number, size: number, options?: ConvOptions) => Value} */
const convRelu = (net, ...layer) => net.apply('relu', net.conv(...layer));

/** @type {(net: Net, x: Value, classes: number) => Value} */
const classify = (net, x, classes) => net.dense(net.reshape(net.globalAverage(x), x.shape.slice(0, 2)), classes);

/** @param {Net} net */
function uNet(net) {
  /** @type {(x: Value, channels: number) => Value} */
  const twice = (x, channels) => convRelu(net, convRelu(net, x, channels, 3), channels, 3);
  const skips = [];
  let x = net.input([1, 3, 104, 136]);
  for (const channels of [18, 35, 70]) {
    x = twice(x, channels);
    skips.unshift(x);
    x = net.maxPool(x, 2, 2);
  }
  x = twice(x, 139);
  for (const skip of skips) x = twice(net.concatChannels(net.upsample(x), skip), skip.shape[1]);
  net.conv(x, 5, 1);
}

/** @param {Net} net */
function denseNet(net) {
  const growth = 22;
  /** A scale and a shift for each channel, as batch normalisation is at inference. @param {Value} x */
  const activated = (x) => convRelu(net, x, x.shape[1], 1, { depthwise: true });
  let x = net.conv(net.input([1, 3, 171, 171]), 2 * growth, 7, { stride: 2 });
  for (const [block, layers] of [4, 7, 11, 7].entries()) {
    if (block > 0) x = net.conv(activated(x), x.shape[1] >> 1, 1, { gain: 0.7 });
    x = block > 0 ? net.maxPool(x, 2, 2) : net.maxPool(x, 3, 2);
    for (let layer = 0; layer < layers; layer++) {
      x = net.concatChannels(x, net.conv(convRelu(net, activated(x), 4 * growth, 1), growth, 3));
    }
  }
  classify(net, activated(x), 365);
}

/** @param {Net} net */
function squeezeNet(net) {
  let x = convRelu(net, net.input([1, 3, 227, 227]), 58, 3, { stride: 2 });
  for (const stage of [
    [15, 15],
    [29, 29],
    [43, 43, 58, 58],
  ]) {
    x = net.maxPool(x, 3, 2);
    for (const channels of stage) {
      const squeezed = convRelu(net, x, channels, 1);
      x = net.concatChannels(...[1, 3].map((size) => convRelu(net, squeezed, 4 * channels, size)));
    }
  }
  net.globalAverage(convRelu(net, x, 397, 1));
}

/** @param {Net} net */
function vgg(net) {
  let x = net.input([1, 3, 99, 99]);
  for (const stage of [
    [37, 37],
    [75, 75],
    [150, 150, 150],
    [299, 299, 299],
  ]) {
    for (const channels of stage) x = convRelu(net, x, channels, 3);
    x = net.maxPool(x, 2, 2);
  }
  net.dense(net.apply('relu', classify(net, x, 1001)), 101);
}

/** @param {Net} net */
function efficientNet(net) {
  /** @param {Value} x */
  const silu = (x) => net.mul(x, net.apply('sigmoid', x));
  let x = silu(net.conv(net.input([1, 3, 191, 191]), 30, 3, { stride: 2 }));
  for (const [expansion, size, channels, repeats, firstStride] of [
    [1, 3, 15, 1, 1],
    [6, 3, 22, 2, 2],
    [6, 5, 37, 2, 2],
    [6, 3, 75, 3, 2],
    [6, 5, 105, 3, 1],
    [6, 5, 181, 4, 2],
    [6, 3, 301, 1, 1],
  ]) {
    for (let repeat = 0; repeat < repeats; repeat++) {
      const width = expansion * x.shape[1];
      const wide = expansion > 1 ? silu(net.conv(x, width, 1)) : x;
      const mixed = silu(net.conv(wide, width, size, { depthwise: true, stride: repeat > 0 ? 1 : firstStride }));
      const squeezed = silu(net.conv(net.globalAverage(mixed), x.shape[1] >> 2, 1));
      const projected = net.conv(net.mul(mixed, net.apply('sigmoid', net.conv(squeezed, width, 1))), channels, 1, {
        gain: 1.5,
      });
      x = repeat > 0 ? net.add(projected, x) : projected;
    }
  }
  classify(net, silu(net.conv(x, 1203, 1)), 555);
}

/** @param {Net} net */
function inception(net) {
  let x = net.maxPool(convRelu(net, net.input([1, 3, 149, 181]), 51, 7, { stride: 2 }), 3, 2);
  x = convRelu(net, x, 123, 3);
  for (const stage of [
    [51, 77],
    [99, 107, 131],
    [163, 205],
  ]) {
    x = net.maxPool(x, 3, 2);
    for (const width of stage) {
      x = net.concatChannels(
        convRelu(net, x, width, 1),
        convRelu(net, convRelu(net, x, width, 1), width + (width >> 1), 3),
        convRelu(net, convRelu(net, x, width >> 2, 1), width >> 1, 5),
        convRelu(net, net.maxPool(x, 3, 1), width >> 1, 1),
      );
    }
  }
  classify(net, x, 201);
}

/** @type {(net: Net, x: Value, hidden: number) => Value} */
const perceptron = (net, x, hidden) =>
  net.dense(net.apply('gelu', net.dense(x, hidden)), x.shape[x.shape.length - 1], 0.5);

/** @param {Net} net */
function visionTransformer(net) {
  const [tokens, heads, depth] = [11 * 13 + 1, 5, 42];
  const width = heads * depth;
  let x = net.add(net.dense(net.input([1, tokens, 14 * 14 * 3]), width), net.constant([tokens, width], 0.1));
  for (let layer = 0; layer < 9; layer++) {
    const normal = net.layerNorm(x);
    /** @param {number[]} order */
    const byHead = (order) => net.transpose(net.reshape(net.dense(normal, width), [1, tokens, heads, depth]), order);
    const scores = net.scale(net.matmul(byHead([0, 2, 1, 3]), byHead([0, 2, 3, 1])), depth ** -0.5);
    const mixed = net.matmul(net.apply('softmax', scores), byHead([0, 2, 1, 3]));
    x = net.add(x, net.dense(net.reshape(net.transpose(mixed, [0, 2, 1, 3]), x.shape), width, 0.5));
    x = net.add(x, perceptron(net, net.layerNorm(x), 4 * width - 1));
  }
  net.layerNorm(x);
}

/** @param {Net} net */
function mlpMixer(net) {
  /** @param {Value} x */
  const flipped = (x) => net.transpose(x, [0, 2, 1]);
  let x = net.dense(net.input([1, 11 * 11, 15 * 15 * 3]), 301);
  for (let layer = 0; layer < 7; layer++) {
    x = net.add(x, flipped(perceptron(net, flipped(net.layerNorm(x)), 155)));
    x = net.add(x, perceptron(net, net.layerNorm(x), 1102));
  }
  net.layerNorm(x);
}

export const models = {
  'u-net': uNet,
  densenet: denseNet,
  squeezenet: squeezeNet,
  vgg,
  efficientnet: efficientNet,
  inception,
  'vision-transformer': visionTransformer,
  'mlp-mixer': mlpMixer,
};
