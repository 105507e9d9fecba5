import { elementCount } from '../../../build/replay.js';
import { values } from '../draw.mjs';
import { clamp, forEachIndex, listOf, Plain, rangeOf, tabulate } from '../plain.mjs';

/** Where an index points on an axis of `size`: it is clamped to the axis, and counts from the end if negative. */
const placeOf = (index, size) => (clamp(Number(index), -size, size - 1) + size) % size;

/** Some index that points at `place`: maybe a negative one, and at either end maybe one far out of range. */
function spell(draw, dataType, place, size) {
  const [lowest, highest] = rangeOf(dataType);
  const spellings = [place, place - size, ...(place === 0 ? [-size - 1, lowest, -(2n ** 32n) + 1n] : [])];
  if (place === size - 1) spellings.push(size, highest, 2n ** 32n);
  return draw.pick(spellings.map(BigInt).filter((index) => index >= lowest && index <= highest));
}

/** Indices of this shape. `sizeAt` gives the size of the axis that the one at an index is for. */
function drawIndices(draw, shape, sizeAt, placeAt = (index) => draw.integer(0, sizeAt(index) - 1)) {
  const dataType = draw.dataType('indices');
  return tabulate(dataType, shape, (index) => spell(draw, dataType, placeAt(index), sizeAt(index)));
}

/** The index in `input` that belongs to `index` in gatherND's output, or in scatterND's updates. */
function ndSource(input, indices, index) {
  const outer = index.slice(0, indices.shape.length - 1);
  const picked = listOf(indices.shape.at(-1), (axis) => placeOf(indices.at([...outer, axis]), input.shape[axis]));
  return [...picked, ...index.slice(outer.length)];
}

const ndShape = (input, indices) => [...indices.shape.slice(0, -1), ...input.shape.slice(indices.shape.at(-1))];
const elementSource = (input, indices, axis, index) => index.with(axis, placeOf(indices.at(index), input.shape[axis]));

function scattered(input, updates, targetOf) {
  const output = new Plain(input.dataType, input.shape, [...input.values]);
  forEachIndex(updates.shape, (index) => {
    output.values[output.offsetOf(targetOf(index))] = updates.at(index);
  });
  return output;
}

/** An input, how many of its axes are indexed, and a shape for the list of indices, of at most `most(rows)` entries. */
function drawNd(draw, most) {
  const input = draw.operand('input', values.any);
  const depth = draw.integer(1, input.shape.length);
  const rows = elementCount(input.shape.slice(0, depth));
  const rank = draw.rank('indices', { most: draw.limits.output.rankRange.max + 1 - (input.shape.length - depth) });
  const outer = draw.shape(rank - 1, Math.min(most(rows), draw.size / depth));
  return { input, depth, rows, outer: elementCount(outer) > most(rows) ? outer.map(() => 1) : outer };
}

// No two updates of a scatter go to one place, since the spec does not say which would win.
export const indexing = {
  gather: {
    draw(draw) {
      const input = draw.operand('input', values.any);
      const axis = draw.axis(input);
      const rank = draw.rank('indices', { most: draw.limits.output.rankRange.max + 1 - input.shape.length });
      const indices = drawIndices(draw, draw.shape(rank, 2 * input.shape[axis]), () => input.shape[axis]);
      return { input, indices, options: { axis } };
    },
    reference: ({ input, indices, axis }) =>
      tabulate(input.dataType, input.shape.toSpliced(axis, 1, ...indices.shape), (index) => {
        const place = placeOf(indices.at(index.slice(axis, axis + indices.shape.length)), input.shape[axis]);
        return input.at(index.toSpliced(axis, indices.shape.length, place));
      }),
  },

  gatherElements: {
    draw(draw) {
      const input = draw.operand('input', values.any);
      const axis = draw.axis(input);
      const shape = input.shape.with(axis, draw.integer(1, input.shape[axis] + 1));
      return { input, indices: drawIndices(draw, shape, () => input.shape[axis]), options: { axis } };
    },
    reference: ({ input, indices, axis }) =>
      tabulate(input.dataType, indices.shape, (index) => input.at(elementSource(input, indices, axis, index))),
  },

  gatherND: {
    draw(draw) {
      const { input, depth, outer } = drawNd(draw, (rows) => 2 * rows);
      return { input, indices: drawIndices(draw, [...outer, depth], (index) => input.shape[index.at(-1)]) };
    },
    reference: ({ input, indices }) =>
      tabulate(input.dataType, ndShape(input, indices), (index) => input.at(ndSource(input, indices, index))),
  },

  scatterElements: {
    draw(draw) {
      const input = draw.operand('input', values.any);
      const axis = draw.axis(input);
      const size = input.shape[axis];
      const shape = input.shape.with(axis, draw.integer(1, size));
      const order = draw.shuffled(listOf(size, (place) => place));
      const shifts = tabulate('int32', shape.with(axis, 1), () => draw.integer(0, size));
      const indices = drawIndices(
        draw,
        shape,
        () => size,
        (index) => order[(index[axis] + shifts.at(index)) % size],
      );
      return { input, indices, updates: draw.tensor(input.dataType, shape, values.any), options: { axis } };
    },
    reference: ({ input, indices, updates, axis }) =>
      scattered(input, updates, (index) => elementSource(input, indices, axis, index)),
  },

  scatterND: {
    draw(draw) {
      const { input, depth, rows, outer } = drawNd(draw, (rows) => rows);
      const targets = new Plain('int32', [...outer, 1], draw.shuffled(listOf(rows, (row) => row)));
      const sizeAt = (index) => input.shape[index.at(-1)];
      const placeAt = (index) =>
        Math.floor(targets.at(index) / elementCount(input.shape.slice(index.at(-1) + 1, depth))) % sizeAt(index);
      const indices = drawIndices(draw, [...outer, depth], sizeAt, placeAt);
      return { input, indices, updates: draw.tensor(input.dataType, ndShape(input, indices), values.any) };
    },
    reference: ({ input, indices, updates }) => scattered(input, updates, (index) => ndSource(input, indices, index)),
  },
};
