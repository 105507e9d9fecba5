// npm run bench:clients [-- options]: builds what has changed, installs the frameworks, and runs their benchmark.
import { prepareClients, runNode } from './lib/clients.mjs';
import { main } from './lib/command.mjs';

await main(async () => {
  await prepareClients();
  await runNode('bench/clients/main.mjs', ...process.argv.slice(2));
});
