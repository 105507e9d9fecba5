import { values } from '../draw.mjs';
import { clamp, listOf, sum, tabulate, transposed, zeroOf } from '../plain.mjs';
import { asElement, drawNumber } from './elementwise.mjs';

/** A tensor of `shape`, each of whose elements comes from the place in `input` that `source` gives, axis by axis. */
const moved = (input, shape, source) => tabulate(input.dataType, shape, (index) => input.at(index.map(source)));

/** Positive numbers that add up to `total`. */
function drawParts(draw, total) {
  const cuts = new Set(listOf(draw.integer(0, 4), () => draw.integer(1, total))).add(total);
  return [...cuts].sort((a, b) => a - b).map((cut, i, sorted) => cut - (sorted[i - 1] ?? 0));
}

/** For each axis, a count of at most `most` on a few axes, and `otherwise` on the rest. */
function onFewAxes(draw, { shape }, otherwise, most) {
  const chosen = draw.shuffled([...shape.keys()]).slice(0, draw.integer(1, 2));
  return shape.map((size, axis) => (chosen.includes(axis) ? draw.integer(otherwise, most(size)) : otherwise));
}

export const movement = {
  reshape: {
    draw(draw) {
      const input = draw.operand('input', values.any);
      const newShape = listOf(draw.rank('output', { least: input.values.length > 1 ? 1 : 0 }), () => 1);
      for (const size of input.shape.filter((size) => size > 1)) newShape[draw.axis({ shape: newShape })] *= size;
      return { input, newShape };
    },
    reference: ({ input, newShape }) => input.reshaped(newShape),
  },

  transpose: {
    draw(draw) {
      const input = draw.operand('input', values.any);
      return { input, options: { permutation: draw.chance(0.8) ? draw.shuffled([...input.shape.keys()]) : undefined } };
    },
    reference: ({ input, permutation = [...input.shape.keys()].reverse() }) => transposed(input, permutation),
  },

  reverse: {
    draw(draw) {
      const input = draw.operand('input', values.any);
      return { input, options: { axes: draw.maybe(() => draw.axes(input)) } };
    },
    reference: ({ input, axes = [...input.shape.keys()] }) =>
      moved(input, input.shape, (i, axis) => (axes.includes(axis) ? input.shape[axis] - 1 - i : i)),
  },

  slice: {
    draw(draw) {
      const input = draw.operand('input', values.any);
      const starts = input.shape.map((size) => (draw.chance() ? 0 : draw.integer(0, (size - 1) >> 1)));
      const sizes = input.shape
        .map((size, axis) => size - starts[axis])
        .map((left) => (draw.chance() ? left : draw.integer(1, left)));
      return {
        input,
        starts,
        sizes,
        options: { strides: draw.maybe(() => sizes.map((size) => draw.integer(1, Math.min(3, size)))) },
      };
    },
    reference({ input, starts, sizes, strides = sizes.map(() => 1) }) {
      const shape = sizes.map((size, axis) => Math.ceil(size / strides[axis]));
      return moved(input, shape, (i, axis) => starts[axis] + i * strides[axis]);
    },
  },

  split: {
    draw(draw) {
      const input = draw.operand('input', values.any);
      const axis = draw.axis(input);
      const divisors = [1, 2, 3, 4, 5].filter((count) => input.shape[axis] % count === 0);
      return {
        input,
        splits: draw.chance() ? draw.pick(divisors) : drawParts(draw, input.shape[axis]),
        options: { axis },
      };
    },
    reference({ input, splits, axis }) {
      const sizes = Array.isArray(splits) ? splits : listOf(splits, () => input.shape[axis] / splits);
      return sizes.map((size, part) => {
        const start = sum([0, ...sizes.slice(0, part)]);
        return moved(input, input.shape.with(axis, size), (i, along) => (along === axis ? start + i : i));
      });
    },
  },

  concat: {
    draw(draw) {
      const [dataType, shape] = [draw.dataType('inputs'), draw.shape(draw.rank('inputs'))];
      const axis = draw.axis({ shape });
      return {
        inputs: drawParts(draw, shape[axis]).map((size) => draw.tensor(dataType, shape.with(axis, size), values.any)),
        axis,
      };
    },
    reference({ inputs, axis }) {
      const sources = inputs.flatMap((input) => listOf(input.shape[axis], (i) => ({ input, i })));
      return tabulate(inputs[0].dataType, inputs[0].shape.with(axis, sources.length), (index) => {
        const { input, i } = sources[index[axis]];
        return input.at(index.with(axis, i));
      });
    },
  },

  expand: {
    draw(draw) {
      const newShape = draw.shape(draw.rank('output'));
      return { input: draw.tensor(draw.dataType(), draw.narrowed(newShape), values.any), newShape };
    },
    reference: ({ input, newShape }) => moved(input, newShape, (i) => i),
  },

  tile: {
    draw(draw) {
      const input = draw.operand('input', values.any, draw.size / 4);
      return { input, repetitions: onFewAxes(draw, input, 1, () => 4) };
    },
    reference({ input, repetitions }) {
      const shape = input.shape.map((size, axis) => size * repetitions[axis]);
      return moved(input, shape, (i, axis) => i % input.shape[axis]);
    },
  },

  pad: {
    draw(draw) {
      const input = draw.operand('input', values.any, draw.size / 4);
      const mode = draw.pick([undefined, 'constant', 'edge', 'reflection']);
      const padding = () => onFewAxes(draw, input, 0, (size) => (mode === 'reflection' ? Math.min(3, size - 1) : 3));
      const value = draw.maybe(() => drawNumber(draw, input.dataType));
      return { input, beginningPadding: padding(), endingPadding: padding(), options: { mode, value } };
    },
    reference({ input, beginningPadding, endingPadding, mode = 'constant', value = 0 }) {
      const shape = input.shape.map((size, axis) => beginningPadding[axis] + size + endingPadding[axis]);
      const inside = {
        constant: (i, last) => (i < 0 || i > last ? undefined : i),
        edge: (i, last) => clamp(i, 0, last),
        reflection: (i, last) => last - Math.abs(last - Math.abs(i)),
      }[mode];
      return tabulate(input.dataType, shape, (index) => {
        const source = index.map((i, axis) => inside(i - beginningPadding[axis], input.shape[axis] - 1));
        return source.includes(undefined) ? asElement(input.dataType, value) : input.at(source);
      });
    },
  },

  triangular: {
    draw(draw) {
      const input = draw.operand('input', values.any);
      const [rows, columns] = input.shape.slice(-2);
      return {
        input,
        options: { upper: draw.flag(), diagonal: draw.maybe(() => draw.integer(-rows - 1, columns + 1)) },
      };
    },
    reference: ({ input, upper = true, diagonal = 0 }) =>
      tabulate(input.dataType, input.shape, (index) => {
        const above = index.at(-1) - index.at(-2) - diagonal;
        return (upper ? above >= 0 : above <= 0) ? input.at(index) : zeroOf(input.dataType);
      }),
  },
};
