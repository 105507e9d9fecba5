// npm runs this before `npm pack` and `npm publish`, and when it installs the package from git.
import { build } from './lib/build.mjs';
import { main } from './lib/command.mjs';

await main(build);
