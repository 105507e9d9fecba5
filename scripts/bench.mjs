// npm run bench [-- options]: builds what has changed, then runs bench/main.mjs on a Node that has relaxed SIMD.
import { build } from './lib/build.mjs';
import { attempt, main } from './lib/command.mjs';
import { findTool } from './lib/toolchain.mjs';

await main(async () => {
  await build();
  const node = findTool('nodejs') ?? process.execPath;
  if (!(await attempt(node, ['bench/main.mjs', ...process.argv.slice(2)], { stdio: 'inherit' }))) process.exitCode = 1;
});
