// An operator's curve, and its error beside double precision.
import { type Coefficients, directCall, type ElementwiseOps, LOOPS, type LoopName } from '../replay/index.js';
import { byId, element } from './dom.js';
import { plot } from './plot.js';

const SAMPLES = 2000;

interface Slider {
  label: string;
  min: number;
  max: number;
  value: number;
}

const RANGE: Slider = { label: 'range', min: 0.5, max: 20, value: 6 };

const OPTIONS: Partial<Record<LoopName, Partial<Record<keyof Coefficients, Slider>>>> = {
  leakyRelu: { alpha: { label: 'alpha', min: -1, max: 1, value: 0.1 } },
  prelu: { alpha: { label: 'slope', min: -2, max: 2, value: 0.25 } },
  elu: { alpha: { label: 'alpha', min: -3, max: 3, value: 1 } },
  hardSigmoid: {
    alpha: { label: 'alpha', min: -1, max: 1, value: 0.2 },
    beta: { label: 'beta', min: -1, max: 1, value: 0.5 },
  },
};

/** The distance between float32 numbers near x. */
const ulpAt = (x: number) => 2 ** (Math.max(Math.floor(Math.log2(Math.abs(x))), -126) - 23);

function callText(name: LoopName): string {
  const options = Object.values(OPTIONS[name] ?? {}).map(({ label, value }) => `${label}: ${value}`);
  if (name === 'prelu') return 'ops.prelu(x, slope)';
  return options.length > 0 ? `ops.${name}(x, { ${options.join(', ')} })` : `ops.${name}(x)`;
}

function draw(ops: ElementwiseOps, name: LoopName): void {
  const [alpha, beta] = [OPTIONS[name]?.alpha, OPTIONS[name]?.beta].map((slider) => Math.fround(slider?.value ?? 0));
  const x = new Float32Array(SAMPLES).map((_, index) => RANGE.value * ((2 * index) / (SAMPLES - 1) - 1));
  const [y, exact] = [new Float32Array(SAMPLES), new Float64Array(SAMPLES)];
  directCall(ops, name, x, y, { alpha, beta })();
  LOOPS[name](x, exact, alpha, beta);
  const errors = exact.map((value, index) => Math.abs(y[index] - value) / ulpAt(value));

  byId('call').textContent = callText(name);
  byId('worst').textContent = `Error beside double precision: at most ${Math.max(...errors).toFixed(2)} ULP`;
  plot(byId('curve'), x, y, 'line');
  plot(byId('error'), x, errors, 'dots');
}

/** A control that keeps `slider.value` up to date. */
function controlFor(slider: Slider, onChange: () => void): HTMLElement {
  const [min, max, value] = [slider.min, slider.max, slider.value].map(String);
  const input = element('input', { type: 'range', min, max, step: '0.01', value });
  const output = element('output', { value });
  input.oninput = () => {
    output.value = input.value;
    slider.value = input.valueAsNumber;
    onChange();
  };
  return element('label', { className: 'slider' }, slider.label, input, output);
}

export function startExplorer(ops: ElementwiseOps): void {
  let chosen: LoopName = 'tanh';
  const redraw = () => draw(ops, chosen);
  const choose = (name: LoopName) => {
    chosen = name;
    byId('sliders').replaceChildren(
      ...[RANGE, ...Object.values(OPTIONS[name] ?? {})].map((slider) => controlFor(slider, redraw)),
    );
    redraw();
  };
  for (const name of Object.keys(LOOPS) as LoopName[]) {
    const radio = element('input', {
      type: 'radio',
      name: 'operator',
      checked: name === chosen,
      onchange: () => choose(name),
    });
    byId('operators').append(element('label', {}, radio, name));
  }
  choose(chosen);
  new ResizeObserver(redraw).observe(byId('explorer'));
}
