// npm run bench:clients [-- options]: builds what has changed, installs the frameworks, and runs their benchmark.
import { prepareClients } from './lib/clients.mjs';
import { main } from './lib/command.mjs';

await main(async () => {
  await prepareClients();
  await import('../bench/clients/main.mjs');
});
