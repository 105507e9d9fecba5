// The half of bench/page.mjs that runs in the page.
const now = performance.now.bind(performance);
const floats = (...shape) => ({ dataType: 'float32', shape });
const countOf = (shape) => shape.reduce((count, size) => count * size, 1);

/** Describes a graph through the polyfill. Gives a function that builds it, which gives one that runs it. */
async function describe(shape, network) {
  await import('/dist/polyfill.js');
  const context = await navigator.ml.createContext();
  const builder = new MLGraphBuilder(context);
  const weights = (...dimensions) => {
    const scale = 1 / Math.sqrt(countOf(dimensions.slice(1)));
    const data = new Float32Array(countOf(dimensions)).map(() => scale * (2 * Math.random() - 1));
    return builder.constant(floats(...dimensions), data);
  };
  const output = network(builder, builder.input('x', floats(...shape)), weights);
  return async () => {
    const graph = await builder.build({ y: output });
    const x = await context.createTensor(floats(...shape));
    const y = await context.createTensor(floats(...output.shape));
    const fence = await context.createTensor({ ...floats(), readable: true });
    return () => {
      context.dispatch(graph, { x }, { y });
      return context.readTensor(fence);
    };
  };
}

const START_UPS = {
  async 'webnn-wasm'() {
    const build = await describe([24], (builder, x) => builder.tanh(x));
    await (await build())();
  },
  async 'ONNX Runtime Web'() {
    const ort = await import('/node_modules/onnxruntime-web/dist/ort.wasm.min.mjs');
    const session = await ort.InferenceSession.create('/tanh.onnx');
    await session.run({ x: new ort.Tensor(new Float32Array(24)) });
  },
  async 'LiteRT.js'() {
    const { loadAndCompile, loadLiteRt, Tensor } = await import('/node_modules/@litertjs/core/dist/index.js');
    await loadLiteRt('/node_modules/@litertjs/core/wasm/');
    const model = await loadAndCompile('/tanh.tflite', { accelerator: 'wasm' });
    await model.run(new Tensor(new Float32Array(24), [24]));
  },
};

async function timed(work) {
  const start = now();
  await work();
  return now() - start;
}

export const startUp = (engine) => timed(START_UPS[engine]);

function resnet50(builder, image, weights) {
  const conv = (x, channels, size, stride = 1) =>
    builder.conv2d(x, weights(channels, x.shape[1], size, size), {
      bias: weights(channels),
      strides: [stride, stride],
      padding: new Array(4).fill(size >> 1),
    });
  const window = { windowDimensions: [3, 3], strides: [2, 2], padding: [1, 1, 1, 1] };
  let x = builder.maxPool2d(builder.relu(conv(image, 64, 7, 2)), window);
  for (const [stage, blocks] of [3, 4, 6, 3].entries()) {
    const width = 64 << stage;
    for (let block = 0; block < blocks; block++) {
      const stride = stage > 0 && block === 0 ? 2 : 1;
      const narrow = builder.relu(conv(builder.relu(conv(x, width, 1)), width, 3, stride));
      x = builder.relu(builder.add(conv(narrow, 4 * width, 1), block > 0 ? x : conv(x, 4 * width, 1, stride)));
    }
  }
  return builder.gemm(builder.reshape(builder.averagePool2d(x), [1, 2048]), weights(1000, 2048), { bTranspose: true });
}

/** The input's shape, the network, and how many pairs of runs to time. */
const NETWORKS = {
  'ResNet-50': [[1, 3, 224, 224], resnet50, 21],
  'matmul 4096': [[4096, 4096], (builder, x, weights) => builder.matmul(x, weights(4096, 4096)), 3],
};

/** The longest wait of a timer that always wants to fire, while `work` goes on. */
async function longestHold(work) {
  await new Promise((resolve) => setTimeout(resolve));
  let [last, longest] = [now(), 0];
  const tick = () => {
    longest = Math.max(longest, now() - last);
    last = now();
  };
  const timer = setInterval(tick);
  await work();
  tick();
  clearInterval(timer);
  return longest;
}

/** With the page's clock stopped, a slice never ends. */
async function withoutYielding(work) {
  performance.now = () => 0;
  const result = await work();
  delete performance.now;
  return result;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function held(name) {
  const [shape, network, pairs] = NETWORKS[name];
  const build = await describe(shape, network);
  let run;
  const building = await longestHold(async () => {
    run = await build();
  });
  const running = await longestHold(run);
  const times = [];
  while (times.length < pairs) times.push([await timed(run), await withoutYielding(() => timed(run))]);
  const cost = median(times.map(([sliced, whole]) => sliced / whole)) - 1;
  return { building, running, run: median(times.map(([sliced]) => sliced)), cost };
}
