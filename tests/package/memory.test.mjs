// Memory, scale and disorder, on the installed package.
import { test } from 'node:test';
import { inRoot } from '../../scripts/lib/project.mjs';
import { createProject } from './project.mjs';

const { dist, run } = await createProject();

const SCENARIOS = {
  destroyed: '10,000 cycles of build, dispatch and destroy leave memory flat',
  dropped: 'objects that are dropped give their memory back',
  high: 'tensors that lie above 2 GiB work',
  exhausted: 'running out of memory anywhere is an error, which harms nothing',
  refused: 'a refused memory is retried smaller',
  chain: 'a chain of 100,000 operators builds and runs',
};

for (const [scenario, name] of Object.entries(SCENARIOS)) {
  test(name, () => run(process.execPath, ['--expose-gc', 'memory.js', scenario]));
}

test('the timeline keeps order whatever a caller does', () =>
  run(process.execPath, [inRoot('tests/api/timeline.test.mjs')], { env: { WEBNN_DIST: dist } }));
