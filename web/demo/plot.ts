// A line or scatter plot in SVG, drawn at the element's size so that its text keeps the page's.

const MARGIN = { left: 48, right: 12, top: 12, bottom: 22 };

function svgElement(tag: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const created = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, String(value));
  created.textContent = text;
  return created;
}

/** Round numbers that cover the values, and where a value lies between the pixels `from` and `to`. */
function axisFor(values: ArrayLike<number>, from: number, to: number) {
  const finite = Array.from(values).filter(Number.isFinite);
  const [low, high] = [Math.min(0, ...finite), Math.max(0, ...finite)];
  const roughStep = (high - low || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= roughStep) ?? 10);
  const [first, last] = [Math.floor(low / step), Math.ceil((high || (low ? 0 : 1)) / step)];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step),
    place: (value: number) => from + ((value / step - first) / (last - first)) * (to - from),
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
