// Trained models from the Hugging Face hub, kept as OWNER/NAME/FILE in a folder outside the project.
//   WEBNN_MODELS  that folder; by default ~/.cache/webnn-wasm/models
//   HF_ENDPOINT   the hub, or a mirror of it
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { announce, Failure } from './command.mjs';
import { fromCaller } from './project.mjs';

export const MODELS = fromCaller(process.env.WEBNN_MODELS ?? path.join(os.homedir(), '.cache/webnn-wasm/models'));

const HUB = process.env.HF_ENDPOINT ?? 'https://huggingface.co';

/** The hub answered, but it has no such file for us. */
export class NotServed extends Failure {}

/**
 * The path of a file in the models' folder. If it is missing, `write` makes it under a temporary name, so that an
 * interrupted run leaves no half of a model.
 * @param {string} name
 * @param {(file: string) => Promise<void>} write
 */
export async function cached(name, write) {
  const file = path.join(MODELS, name);
  if (fs.existsSync(file)) return file;
  const partial = path.join(path.dirname(file), `partial-${process.pid}-${path.basename(file)}`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  try {
    await write(partial);
    fs.renameSync(partial, file);
  } finally {
    fs.rmSync(partial, { force: true });
  }
  return file;
}

/**
 * @param {string} repository
 * @param {string} name
 */
export const fromHub = (repository, name) =>
  cached(`${repository}/${name}`, async (file) => {
    const url = `${HUB}/${repository}/resolve/main/${name}`;
    const advice = `Put that file at ${path.join(MODELS, repository, name)}, or name another folder in WEBNN_MODELS.`;
    const response = await fetch(url).catch((error) => {
      throw new Failure(`Cannot reach ${url}: ${error.cause?.message ?? error.message}.\n${advice}`);
    });
    if (!response.ok) {
      const Kind = [401, 403, 404].includes(response.status) ? NotServed : Failure;
      throw new Kind(`${url} answers ${response.status}.\n${advice}`);
    }
    announce(`Downloading ${repository}/${name}`);
    await fs.promises.writeFile(file, /** @type {any} */ (response.body));
  });

export const MINILM = 'Xenova/all-MiniLM-L6-v2';

/** Gets the files that Transformers.js needs for the float32 MiniLM, and gives the model's path. */
export async function fetchMiniLm() {
  for (const name of ['config.json', 'tokenizer.json', 'tokenizer_config.json']) await fromHub(MINILM, name);
  return fromHub(MINILM, 'onnx/model.onnx');
}
