// This device's speed, beside plain JavaScript.
import { type ElementwiseOps, type LoopName, speedBesideLoop } from '../replay/index.js';
import { byId, element, nextTask } from './dom.js';

const NAMES: LoopName[] = ['tanh', 'sigmoid', 'exp', 'softplus', 'hardSwish', 'leakyRelu', 'prelu', 'neg'];
const LENGTH = 65536;

function bar(className: string, perSecond = 0, longest = 1): HTMLElement {
  const created = element('div', { className }, perSecond ? Math.round(perSecond / 1e6).toLocaleString('en') : '–');
  created.style.setProperty('--share', String(perSecond / longest));
  return created;
}

function show(speeds: readonly { wasm: number; javaScript: number }[]): void {
  const longest = Math.max(1, ...speeds.flatMap(Object.values));
  const rows = NAMES.map((name, index) => {
    const speed = speeds.at(index);
    const bars = element(
      'td',
      { className: 'bars' },
      bar('wasm', speed?.wasm, longest),
      bar('loop', speed?.javaScript, longest),
    );
    const ratio = speed ? `${(speed.wasm / speed.javaScript).toFixed(1)}×` : '';
    return element('tr', {}, element('th', {}, name), bars, element('td', {}, element('strong', {}, ratio)));
  });
  byId('speeds').replaceChildren(...rows);
}

export function startSpeedometer(ops: ElementwiseOps): void {
  const button = byId<HTMLButtonElement>('measure');
  show([]);
  button.onclick = async () => {
    button.disabled = true;
    const speeds = [];
    for (const name of NAMES) {
      await nextTask();
      speeds.push(await speedBesideLoop(ops, name, LENGTH, { alpha: 0.1, beta: 0 }));
      show(speeds);
    }
    button.disabled = false;
  };
}
