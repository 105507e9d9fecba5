// npm run bench:clients [-- options]: builds what has changed, installs the frameworks, and runs their benchmark.
import { build } from './lib/build.mjs';
import { installClients } from './lib/clients.mjs';
import { main } from './lib/command.mjs';

await main(async () => {
  await build();
  await installClients();
  await import('../bench/clients/main.mjs');
});
