// npm run example -- NAME [ARGUMENT…]: builds what has changed, gets an example's framework and model, and runs it.
import { clientSite, prepareClients, runNode } from './lib/clients.mjs';
import { Failure, main } from './lib/command.mjs';
import { fetchMiniLm } from './lib/hub.mjs';
import { fromCaller } from './lib/project.mjs';
import { serve } from './lib/server.mjs';

const USAGE = `Usage: npm run example -- NAME

  sentence-search                     Transformers.js ranks sentences by meaning, in a page
  background-removal                  LiteRT.js cuts a person out of a picture, in a page
  onnx-file [FILE [DIMENSION=SIZE…]]  ONNX Runtime Web runs a file in Node; by default MiniLM

Models from the hub are kept in the folder that WEBNN_MODELS names.`;

/** @param {string} name */
async function servePage(name) {
  const { origin } = await serve(clientSite());
  console.log(`The example is at ${origin}/${name}/ until you press Ctrl+C.`);
}

/** @type {Record<string, (...args: string[]) => Promise<void>>} */
const EXAMPLES = {
  'sentence-search': () => fetchMiniLm().then(() => servePage('sentence-search')),
  'background-removal': () => servePage('background-removal'),
  async 'onnx-file'(file, ...sizes) {
    const args = file ? [fromCaller(file), ...sizes] : [await fetchMiniLm(), 'batch_size=1', 'sequence_length=12'];
    await runNode('examples/onnx-file.mjs', ...args);
  },
};

await main(async () => {
  const [name, ...args] = process.argv.slice(2);
  if (!Object.hasOwn(EXAMPLES, name)) throw new Failure(USAGE);
  await prepareClients();
  await EXAMPLES[name](...args);
});
