// A language model that decodes one token a run, through ONNX Runtime Web.
import { loadOnnxRuntime } from './frameworks.mjs';

/** Two sets of MLTensors take turns as the cache's past and its present, so it never leaves WebNN. */
async function residentCache(ort, context, ports) {
  const create = async ({ shape }) => {
    const tensor = await context.createTensor({ dataType: 'float32', shape });
    return ort.Tensor.fromMLTensor(tensor, { dataType: 'float32', dims: shape });
  };
  return Promise.all([0, 1].map(() => Promise.all(ports.map(create))));
}

/** The wasm back end returns new arrays, which become the next past. */
function arrayCache(ort, ports) {
  const create = ({ shape }) => new ort.Tensor(new Float32Array(shape.reduce((a, b) => a * b)), shape);
  return [ports.map(create), ports.map(() => null)];
}

export async function onnxDecoder({ url, cacheSize, tokens, ...setup }) {
  const ort = await loadOnnxRuntime(setup);
  const context = setup.backend === 'webnn' && (await navigator.ml.createContext());
  const session = await ort.InferenceSession.create(url, {
    executionProviders: [context ? { name: 'webnn', deviceType: 'cpu', context } : 'wasm'],
    freeDimensionOverrides: { cache_size: cacheSize },
  });
  const ports = session.inputMetadata.filter(({ name }) => name.startsWith('past_key_values'));
  const presentNames = ports.map(({ name }) => name.replace('past_key_values', 'present'));
  let [past, spare] = context ? await residentCache(ort, context, ports) : arrayCache(ort, ports);

  const row = (values) => new ort.Tensor(BigInt64Array.from(values, BigInt), [1, values.length]);
  async function decode(token, position) {
    const feeds = {
      input_ids: row([token]),
      position_ids: row([position]),
      attention_mask: row(new Uint8Array(cacheSize).fill(1, 0, position + 1)),
      ...Object.fromEntries(ports.map(({ name }, index) => [name, past[index]])),
    };
    const fetches = Object.fromEntries(presentNames.map((name, index) => [name, spare[index]]));
    const results = await session.run(feeds, { logits: null, ...fetches });
    if (context) spare = past;
    past = presentNames.map((name) => results[name]);
    return results.logits.data;
  }

  return {
    // The last place of the cache, so that attention covers all of it.
    run: () => decode(tokens[0], cacheSize - 1),
    async outputs() {
      const logits = [];
      for (const [position, token] of tokens.entries()) logits.push(Array.from(await decode(token, position)));
      return [logits.flat()];
    },
  };
}
