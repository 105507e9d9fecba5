// The polyfill comes first: Transformers.js looks for WebNN as it loads.
import 'webnn-wasm/polyfill';
import { AutoModel, AutoTokenizer, env, mean_pooling } from '@huggingface/transformers';

const MODEL = 'Xenova/all-MiniLM-L6-v2';
/** WebNN's shapes are static, so each sentence is padded or cut to this many tokens. */
const TOKENS = 64;

// This server has the model and ONNX Runtime's files. Without these lines they come from the hub and a CDN.
Object.assign(env, { allowLocalModels: true, allowRemoteModels: false, useBrowserCache: false });
env.backends.onnx.wasm.wasmPaths = '/node_modules/@huggingface/transformers/node_modules/onnxruntime-web/dist/';

const loading = Promise.all([
  AutoTokenizer.from_pretrained(MODEL),
  AutoModel.from_pretrained(MODEL, {
    device: 'webnn',
    dtype: 'fp32',
    session_options: { freeDimensionOverrides: { batch_size: 1, sequence_length: TOKENS } },
  }),
]);

/** A unit vector for a text's meaning. */
async function embed(text) {
  const [tokenizer, model] = await loading;
  const inputs = tokenizer(text, { padding: 'max_length', truncation: true, max_length: TOKENS });
  const { last_hidden_state } = await model(inputs);
  return mean_pooling(last_hidden_state, inputs.attention_mask).normalize().data;
}

let embeddings = new Map();

async function rank(query, sentences) {
  const known = embeddings;
  embeddings = new Map(sentences.map((sentence) => [sentence, known.get(sentence) ?? embed(sentence)]));
  const [wanted, ...vectors] = await Promise.all([embed(query), ...embeddings.values()]);
  const similarity = (vector) => vector.reduce((sum, value, index) => sum + value * wanted[index], 0);
  return sentences
    .map((sentence, index) => ({ sentence, score: similarity(vectors[index]) }))
    .sort((a, b) => b.score - a.score);
}

const [sentences, query, status, results] = ['sentences', 'query', 'status', 'results'].map((id) =>
  document.getElementById(id),
);

function toItem({ sentence, score }) {
  const item = document.createElement('li');
  item.append(Object.assign(document.createElement('meter'), { value: score, title: score.toFixed(2) }), sentence);
  return item;
}

async function search() {
  const lines = new Set(sentences.value.split('\n').filter((line) => line.trim()));
  try {
    await loading;
    const start = performance.now();
    results.replaceChildren(...(await rank(query.value, [...lines])).map(toItem));
    status.textContent = `Ranked in ${Math.round(performance.now() - start)} ms.`;
  } catch (error) {
    status.textContent = `The search failed: ${error.message}`;
  }
}

document.addEventListener('change', search);
await search();
