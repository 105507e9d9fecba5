// The demo page: `npm run demo`.
import * as webnn from 'webnn-wasm';
import { runtimeInfo } from 'webnn-wasm/diagnostics';
import { loadOps } from 'webnn-wasm/ops';
import { directEngine, type ElementwiseOps, type WebNN, webnnEngine } from '../replay/index.js';
import { byId } from './dom.js';
import { startExplorer } from './explorer.js';
import { startPlayer } from './player.js';
import { startSpeedometer } from './speedometer.js';

try {
  const ops = (await loadOps()) as unknown as ElementwiseOps;
  startExplorer(ops);
  startSpeedometer(ops);
  startPlayer([await webnnEngine(webnn as unknown as WebNN), directEngine(ops)]);
  const { simd, threads } = await runtimeInfo();
  byId('runtime').textContent = `${simd} SIMD build · ${threads} ${threads === 1 ? 'thread' : 'threads'}`;
  document.querySelector('main')?.removeAttribute('inert');
} catch (error) {
  byId('runtime').textContent = String(error);
  byId('runtime').classList.add('failed');
}
