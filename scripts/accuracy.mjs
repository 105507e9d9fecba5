// npm run accuracy [-- options]: builds what has changed, then tries every float, on a Node that has relaxed SIMD.
import { build } from './lib/build.mjs';
import { attempt, main } from './lib/command.mjs';
import { requireTools } from './lib/toolchain.mjs';

await main(async () => {
  await build();
  const [node] = await requireTools('nodejs');
  const args = ['tests/accuracy/exhaustive.mjs', ...process.argv.slice(2)];
  if (!(await attempt(node, args, { stdio: 'inherit' }))) process.exitCode = 1;
});
