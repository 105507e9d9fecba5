// Runs in a window or a worker: replays case files through the polyfill's globals and the direct API.
import '/dist/polyfill.js';
import { directEngine, readCases, replay, webnnEngine } from '/build/replay.js';
import { runtimeInfo } from '/dist/diagnostics.js';
import { configure } from '/dist/index.js';
import { loadOps } from '/dist/ops.js';

export async function replayFiles({ urls, simd }) {
  configure({ simd });
  const engines = [await webnnEngine({ ml: navigator.ml, MLGraphBuilder }), directEngine(await loadOps())];
  const report = { simd: (await runtimeInfo()).simd, cases: 0, faults: [] };
  for (const url of urls) {
    for (const testCase of readCases(url, new Uint8Array(await (await fetch(url)).arrayBuffer()))) {
      const { faults } = await replay(testCase, engines);
      report.cases++;
      report.faults.push(...faults.map((fault) => `${testCase.name}: ${fault}`));
    }
  }
  return report;
}
