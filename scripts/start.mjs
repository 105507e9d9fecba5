// npm start [-- FILE_OR_FOLDER…]: builds what has changed, then replays cases.
import { build } from './lib/build.mjs';
import { main } from './lib/command.mjs';

await main(async () => {
  await build();
  await import('./replay.mjs');
});
