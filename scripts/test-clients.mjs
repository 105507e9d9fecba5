// npm run test:clients: builds what has changed, installs the frameworks, and runs the tests that need them.
import { prepareClients, runNode } from './lib/clients.mjs';
import { main } from './lib/command.mjs';
import { filesIn } from './lib/project.mjs';

await main(async () => {
  await prepareClients();
  const files = filesIn('tests/clients').filter((file) => file.endsWith('.test.mjs'));
  await runNode('--test', '--test-reporter=spec', ...files);
});
