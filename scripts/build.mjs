// npm run build [-- plain | relaxed | sanitize …]
import { build, RELEASE_VARIANTS } from './lib/build.mjs';
import { Failure, main } from './lib/command.mjs';

await main(async () => {
  const known = [...RELEASE_VARIANTS, 'sanitize'];
  const variants = process.argv.slice(2);
  const unknown = variants.find((variant) => !known.includes(variant));
  if (unknown) throw new Failure(`There is no variant "${unknown}": choose from ${known.join(', ')}.`);
  await build(variants.length > 0 ? variants : RELEASE_VARIANTS);
});
