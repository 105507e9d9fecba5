// A line or scatter plot in SVG, drawn at the element's size so that its text keeps the page's.

const MARGIN = { left: 48, right: 12, top: 12, bottom: 22 };

/** A tick this far outside the values, in steps, is still drawn: tanh should show the 1 that it nears. */
const SLACK = 0.05;

function svgElement(tag: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const created = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, String(value));
  created.textContent = text;
  return created;
}

/** Round numbers among the values, and where a value lies between the pixels `from` and `to`. */
function axisFor(values: ArrayLike<number>, from: number, to: number) {
  const finite = Array.from(values).filter(Number.isFinite);
  const low = Math.min(0, ...finite);
  const span = Math.max(0, ...finite) - low || 1;
  const power = 10 ** Math.floor(Math.log10(span / 7));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= span / 7) ?? 10);
  const [first, last] = [Math.ceil(low / step - SLACK), Math.floor((low + span) / step + SLACK)];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step),
    place: (value: number) => from + ((value - low) / span) * (to - from),
  };
}

const tickLabel = (value: number) =>
  Math.abs(value) >= 1e5 ? value.toExponential(0) : String(Number(value.toPrecision(4)));

export function plot(svg: SVGElement, xs: Float32Array, ys: ArrayLike<number>, style: 'line' | 'dots'): void {
  const [right, bottom] = [svg.clientWidth - MARGIN.right, svg.clientHeight - MARGIN.bottom];
  const [across, up] = [axisFor(xs, MARGIN.left, right), axisFor(ys, bottom, MARGIN.top)];
  svg.replaceChildren();
  for (const tick of across.ticks) {
    const x = across.place(tick);
    svg.append(svgElement('line', { x1: x, x2: x, y1: MARGIN.top, y2: bottom, class: tick ? '' : 'zero' }));
    svg.append(svgElement('text', { x, y: bottom + 14, 'text-anchor': 'middle' }, tickLabel(tick)));
  }
  for (const tick of up.ticks) {
    const y = up.place(tick);
    svg.append(svgElement('line', { x1: MARGIN.left, x2: right, y1: y, y2: y, class: tick ? '' : 'zero' }));
    svg.append(svgElement('text', { x: MARGIN.left - 8, y, 'text-anchor': 'end' }, tickLabel(tick)));
  }
  const points = Array.from(xs, (x, index) => [across.place(x), up.place(ys[index])]).filter(([, y]) =>
    Number.isFinite(y),
  );
  svg.append(svgElement('path', { d: style === 'line' ? `M${points.join('L')}` : `M${points.join('h0M')}h0` }));
}
