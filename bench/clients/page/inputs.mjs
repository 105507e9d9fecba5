// Seeded inputs, the same for both back ends.
import { Random } from '../../../tests/support/random.mjs';

/** A sentence of BERT's word pieces, between its two markers, with the last sixth as padding. */
export function sentence(length) {
  const random = new Random(length);
  const used = length - Math.floor(length / 6);
  const ids = [101, ...Array.from({ length: used - 2 }, () => random.integer(2000, 8000)), 102];
  const padded = (values) => BigInt64Array.from({ length }, (_, index) => BigInt(values[index] ?? 0));
  return { input_ids: padded(ids), attention_mask: padded(ids.map(() => 1)), token_type_ids: padded([]) };
}

/** Ellipses from back to front: centre, radii and colour, all from 0 to 1. */
const PORTRAIT = [
  [0.5, 1.05, 0.42, 0.38, [0.15, 0.25, 0.5]],
  [0.5, 0.62, 0.08, 0.12, [0.78, 0.57, 0.46]],
  [0.5, 0.34, 0.19, 0.22, [0.2, 0.12, 0.08]],
  [0.5, 0.41, 0.155, 0.2, [0.88, 0.67, 0.56]],
  [0.435, 0.38, 0.028, 0.014, [0.15, 0.1, 0.1]],
  [0.565, 0.38, 0.028, 0.014, [0.15, 0.1, 0.1]],
  [0.5, 0.46, 0.022, 0.014, [0.72, 0.5, 0.42]],
  [0.5, 0.525, 0.05, 0.014, [0.68, 0.32, 0.32]],
];

function colourAt(x, y) {
  const shape = PORTRAIT.findLast(([left, top, across, down]) => Math.hypot((x - left) / across, (y - top) / down) < 1);
  return shape?.at(-1) ?? [0.7, 0.8 - 0.2 * y, 0.6 + 0.3 * x];
}

/** A grainy drawing of a head and shoulders, from `low` to `high`. `shape` is [1, 3, H, W] or [1, H, W, 3]. */
export function picture(shape, low, high) {
  const random = new Random('picture');
  const isPlanar = shape[1] === 3;
  const [height, width] = shape.slice(isPlanar ? 2 : 1);
  const area = height * width;
  return Float32Array.from({ length: 3 * area }, (_, index) => {
    const [pixel, channel] = isPlanar ? [index % area, Math.floor(index / area)] : [Math.floor(index / 3), index % 3];
    const colour = colourAt((pixel % width) / width, pixel / area);
    return low + (high - low) * (colour[channel] + random.real(-0.04, 0.04));
  });
}
