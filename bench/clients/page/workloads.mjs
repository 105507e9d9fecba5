// Each function opens a model in a framework. Its `run` is what a user pays for: arrays go in, and arrays come out.
import { loadLiteRt, loadOnnxRuntime, loadTransformers } from './frameworks.mjs';
import { picture, sentence } from './inputs.mjs';

export { onnxDecoder } from './decoder.mjs';

const sentenceTensors = ({ Tensor }, length) =>
  Object.fromEntries(
    Object.entries(sentence(length)).map(([name, data]) => [name, new Tensor('int64', data, [1, length])]),
  );

const sentenceShape = (length) => ({ freeDimensionOverrides: { batch_size: 1, sequence_length: length } });

const arraysOf = (tensors) => Object.values(tensors).map(({ data }) => data);

async function openOnnx({ url, ...setup }, feedsFor, options) {
  const ort = await loadOnnxRuntime(setup);
  const session = await ort.InferenceSession.create(url, { executionProviders: [setup.backend], ...options });
  const feeds = feedsFor(ort, session.inputMetadata);
  return { run: async () => arraysOf(await session.run(feeds)) };
}

export const onnxEncoder = ({ length, ...setup }) =>
  openOnnx(setup, (ort) => sentenceTensors(ort, length), sentenceShape(length));

export const onnxClassifier = (setup) =>
  openOnnx(setup, (ort, [{ name, shape }]) => ({ [name]: new ort.Tensor(picture(shape, -2, 2), shape) }));

export async function transformersEncoder({ url, length, precision, ...setup }) {
  const transformers = await loadTransformers(setup);
  const model = await transformers.AutoModel.from_pretrained(url.match(/^\/models\/(.*)\/onnx\//)[1], {
    device: setup.backend,
    dtype: { float32: 'fp32', float16: 'fp16', int8: 'q8', uint8: 'uint8', q4: 'q4' }[precision],
    session_options: sentenceShape(length),
  });
  const inputs = sentenceTensors(transformers, length);
  return { run: async () => arraysOf(await model(inputs)) };
}

export async function liteRtImage({ url, ...setup }) {
  const { loadAndCompile, Tensor } = await loadLiteRt(setup);
  const model = await loadAndCompile(url, { accelerator: setup.backend, cpuOptions: { numThreads: setup.threads } });
  const shape = Array.from(model.getInputDetails()[0].shape);
  const pixels = picture(shape, 0, 1);
  return {
    isWhole: model.isFullyAccelerated,
    async run() {
      const input = new Tensor(pixels, shape);
      const outputs = await model.run([input]);
      const arrays = await Promise.all(outputs.map((tensor) => tensor.data()));
      for (const tensor of [input, ...outputs]) tensor.delete();
      return arrays;
    },
  };
}
