// The benchmark's models. Each function gets its model once, and gives the address at which a page finds it.
import fs from 'node:fs';
import path from 'node:path';
import { announce, run } from '../../scripts/lib/command.mjs';
import { cached, fetchMiniLm, fromHub, MINILM, MODELS, NotServed } from '../../scripts/lib/hub.mjs';

const RESNET = 'timm/resnet18.a1_in1k';
const SMOLLM = 'HuggingFaceTB/SmolLM2-135M-Instruct';

const inExport = (name) => path.join(import.meta.dirname, 'export', name);
const located = (file) => ({
  url: `/models/${path.relative(MODELS, file).replaceAll(path.sep, '/')}`,
  fileBytes: fs.statSync(file).size,
});

/** The Python of a virtual environment that has the exporter's requirements. */
async function exporterPython() {
  const folder = path.join(MODELS, 'venv');
  const python = path.join(folder, process.platform === 'win32' ? 'Scripts/python' : 'bin/python');
  await cached('venv/requirements.txt', async (installed) => {
    announce(`Installing ONNX Runtime's Python tools into ${folder}`);
    await run('python3', ['-m', 'venv', folder]);
    await run(python, ['-m', 'pip', 'install', '--quiet', '--requirement', inExport('requirements.txt')]);
    fs.copyFileSync(inExport('requirements.txt'), installed);
  });
  return python;
}

/** A model that a recipe of export/main.py makes, from the file that `source` gives. */
const exported = (name, recipe, source) =>
  cached(name, async (file) => {
    const sources = source ? [await source()] : [];
    const python = await exporterPython();
    announce(`Making ${name}`);
    await run(python, ['-B', inExport('main.py'), recipe, file, ...sources]);
  });

const ifNotServed = (instead) => (error) => (error instanceof NotServed ? instead() : Promise.reject(error));

const MINILM_SUFFIXES = { float16: 'fp16', int8: 'quantized', uint8: 'uint8', q4: 'q4' };

export async function miniLm(precision) {
  const float32 = await fetchMiniLm();
  if (precision === 'float32') return located(float32);
  const name = `onnx/model_${MINILM_SUFFIXES[precision]}.onnx`;
  const convert = () => exported(`${MINILM}/${name}`, precision, () => float32);
  // The recipe for uint8 avoids a fault of ONNX Runtime's, which a file from the hub may not.
  return located(await (precision === 'uint8' ? convert() : fromHub(MINILM, name).catch(ifNotServed(convert))));
}

export async function resNet(precision) {
  const float32 = await exported(`${RESNET}/model.onnx`, 'resnet18', () => fromHub(RESNET, 'model.safetensors'));
  if (precision === 'float32') return located(float32);
  return located(await exported(`${RESNET}/model_int8.onnx`, 'resnet18_int8', () => float32));
}

export async function smolLm() {
  let note;
  const seeded = () => {
    note = `The hub does not serve ${SMOLLM}, so the decoder has its shape and seeded weights.`;
    return exported('seeded/smollm2/model_q4.onnx', 'smollm2_q4');
  };
  const trained = exported(`${SMOLLM}/model_q4.onnx`, 'smollm2_q4', () => fromHub(SMOLLM, 'model.safetensors'));
  const file = await trained.catch(ifNotServed(seeded));
  const { tokens, logits } = JSON.parse(fs.readFileSync(path.join(path.dirname(file), 'continuation.json')));
  return { ...located(file), note, tokens, reference: [Float32Array.from(logits)] };
}

export const mediaPipe = (file) => ({ url: `/node_modules/@mediapipe/${file}.tflite` });
