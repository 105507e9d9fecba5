// Random graphs give the references' results, whichever optimisations are on.
import { test } from 'node:test';
import { valuesOf } from '../../build/replay.js';
import { randomGraph } from './random-graph.mjs';
import { assertClose, explanation, OPTIMISATIONS, withCompiled } from './run.mjs';
import { seeds } from './sketch.mjs';

const listingOf = (tensor) => ({ ...tensor, values: [...valuesOf(tensor)] });

test('random graphs agree with all optimisations off, with each one off, and with all on', async () => {
  for (const seed of seeds(100)) {
    const { g, outputs } = randomGraph(seed);
    const expected = outputs.map(({ reference }) => reference.toListing());
    let plainSecond;
    for (const disable of ['all', ...OPTIMISATIONS.map((name) => [name]), []]) {
      await withCompiled(g, outputs, { disable }, async (compiled) => {
        const explain = (which) => () =>
          `${which} dispatch, without [${disable}], ${explanation(g, outputs, compiled)}`;
        assertClose(await compiled.run(), expected, explain('first'));
        compiled.reverseInputs();
        const second = await compiled.run();
        plainSecond ??= second.map(listingOf);
        assertClose(second, plainSecond, explain('second'));
      });
    }
  }
});
