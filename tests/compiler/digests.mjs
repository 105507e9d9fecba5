// Prints, as JSON, the thread count and a digest of each of many graphs' results, for comparing between processes.
import { createHash } from 'node:crypto';
import { diagnostics } from '../support/product.mjs';
import { FAMILIES } from './families.mjs';
import { ORDINARY, seldomFinite } from './layers.mjs';
import { convolutionalNetwork, transformer } from './networks.mjs';
import { withCompiled } from './run.mjs';
import { Sketch, seeds } from './sketch.mjs';

const { threads } = await diagnostics.runtimeInfo();
const digests = {};

/** Which NaN an operation gives is left open, so they all count as one. */
const canonical = (data) => data.map((x) => (Number.isNaN(x) ? Number.NaN : x));

async function record(seed, draw) {
  const g = new Sketch(seed);
  const hash = createHash('sha256');
  for (const { data } of await withCompiled(g, draw(g), {}, (compiled) => compiled.run())) hash.update(canonical(data));
  digests[seed] = hash.digest('hex');
}

for (const seed of seeds(1)) {
  for (const [name, family] of Object.entries(FAMILIES)) {
    await record(`${name} ${seed}`, (g) => family.draw(g, ORDINARY));
    if (family.isAlwaysFinite) continue;
    await record(`${name}, not finite ${seed}`, (g) => family.draw(g, { ...ORDINARY, inputs: seldomFinite }));
  }
  await record(`a convolutional network ${seed}`, (g) => [convolutionalNetwork(g, 'nchw')]);
  await record(`a transformer ${seed}`, (g) => [transformer(g)]);
}
console.log(JSON.stringify({ threads, digests }));
