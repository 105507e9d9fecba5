// npm run demo [-- --port N]: builds what has changed, and serves the demo page on this machine.
import { parseArgs } from 'node:util';
import { build } from './lib/build.mjs';
import { Failure, main } from './lib/command.mjs';
import { buildDemoSite } from './lib/demo-site.mjs';
import { ISOLATED, serve } from './lib/server.mjs';

await main(async () => {
  const { values } = parseArgs({ options: { port: { type: 'string', default: '0' } } });
  await build();
  const site = { folders: { '/': await buildDemoSite() }, headers: ISOLATED, port: Number(values.port) };
  const { origin } = await serve(site).catch((error) =>
    Promise.reject(new Failure(`Cannot serve on port ${values.port}: ${error.message}`)),
  );
  console.log(`The demo is at ${origin}/ until you press Ctrl+C.`);
});
