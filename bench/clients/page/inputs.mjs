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

/** Waves with some noise, from `low` to `high`: like a picture, it has both shapes and grain. */
export function picture(shape, low, high) {
  const random = new Random('picture');
  const rowLength = shape.at(-1) * (shape.at(-1) === 3 ? shape.at(-2) : 1);
  return Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => {
    const wave = Math.sin((9 * (index % rowLength)) / rowLength) * Math.cos(index / rowLength / 17);
    return low + (high - low) * (0.4 * (wave + 1) + random.real(0, 0.2));
  });
}
