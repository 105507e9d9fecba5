// The benchmarks' command line, on the package as it is built.
import os from 'node:os';
import { parseArgs } from 'node:util';
import { Failure, main } from '../scripts/lib/command.mjs';
import { importPackage } from '../scripts/lib/package.mjs';

const USAGE = `Usage: npm run bench -- [options]

  --suite NAME   activations (five operators beside a copy, a loop and TensorFlow.js) or operators (all of them beside
                 their limits and ONNX Runtime Web); by default both
  --only REGEX   only the rows whose label matches, such as "^reduce" or "float16"
  --size SIZE    for operators: tiny, cached, large or a number of elements; may be given several times
  --seed TEXT    draws other shapes
  --simd BUILD   auto, plain or relaxed
  --threads N    1 by default; the limits are always those of one thread`;

const OPTIONS = {
  suite: { type: 'string', multiple: true, default: ['activations', 'operators'] },
  only: { type: 'string', default: '' },
  size: { type: 'string', multiple: true, default: ['tiny', 'cached', 'large'] },
  seed: { type: 'string', default: '1' },
  simd: { type: 'string' },
  threads: { type: 'string', default: '1' },
  help: { type: 'boolean', short: 'h' },
};

await main(async () => {
  const { values } = parseArgs({ options: OPTIONS });
  if (values.help) return console.log(USAGE);
  const unknown = values.suite.find((suite) => !OPTIONS.suite.default.includes(suite));
  if (unknown) throw new Failure(`There is no suite "${unknown}".\n${USAGE}`);

  const { webnn, loadOps, diagnostics } = await importPackage(values);
  const ops = await loadOps();
  const { simd, threads } = await diagnostics.runtimeInfo();
  console.log(
    `${os.cpus()[0].model}, Node ${process.version}, ${simd} SIMD, ${threads} thread(s), seed ${values.seed}`,
  );

  const setup = { webnn, ops, simd, threads, only: new RegExp(values.only), sizes: values.size, seed: values.seed };
  for (const suite of values.suite) await (await import(`./${suite}.mjs`)).run(setup);
});
