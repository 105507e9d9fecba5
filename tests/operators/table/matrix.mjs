import { broadcastShapes, tabulate, transposed } from '../plain.mjs';
import { summed } from './tolerances.mjs';

/** M, N and K, for up to a hundred multiplications for each element that the draw allows. */
function drawSizes(draw, batches = 1) {
  const sizes = draw.shape(3, (Math.min(100, Math.sqrt(draw.size)) * draw.size) / batches);
  const longest = 2 * Math.ceil(Math.sqrt(draw.size / batches));
  return sizes.map((size) => Math.min(size, longest));
}

function product(a, b) {
  const [[rows, depth], columns] = [a.shape.slice(-2), b.shape.at(-1)];
  const batches = broadcastShapes(a.shape.slice(0, -2), b.shape.slice(0, -2));
  return tabulate(a.dataType, [...batches, rows, columns], (index) => {
    const [row, column] = [a.offsetOf(index.with(-1, 0)), b.offsetOf(index.with(-2, 0))];
    let total = 0;
    for (let k = 0; k < depth; k++) total += a.values[row + k] * b.values[column + k * columns];
    return total;
  });
}

const flipped = (matrix, isFlipped) => (isFlipped ? transposed(matrix, [1, 0]) : matrix);

export const matrix = {
  matmul: {
    draw(draw) {
      const dataType = draw.dataType('a');
      const batches = draw.shape(draw.rank('a') - 2, 12);
      const [m, n, k] = drawSizes(draw, batches.length > 0 ? 8 : 1);
      const [aBatches, bBatches] = draw.broadcastable(batches, 2);
      return { a: draw.tensor(dataType, [...aBatches, m, k]), b: draw.tensor(dataType, [...bBatches, k, n]) };
    },
    reference: ({ a, b }) => product(a, b),
    tolerance: summed,
  },

  gemm: {
    draw(draw) {
      const dataType = draw.dataType('a');
      const [m, n, k] = drawSizes(draw);
      const [aTranspose, bTranspose] = [draw.flag(), draw.flag()];
      const c = draw.maybe(() => draw.tensor(dataType, draw.narrowed([m, n])));
      return {
        a: draw.tensor(dataType, aTranspose ? [k, m] : [m, k]),
        b: draw.tensor(dataType, bTranspose ? [n, k] : [k, n]),
        options: { c, alpha: draw.coefficient(), beta: draw.coefficient(), aTranspose, bTranspose },
      };
    },
    reference({ a, b, c, alpha = 1, beta = 1, aTranspose, bTranspose }) {
      const ab = product(flipped(a, aTranspose), flipped(b, bTranspose));
      return tabulate(a.dataType, ab.shape, (index) => alpha * ab.at(index) + beta * (c?.at(index) ?? 0));
    },
    tolerance: summed,
  },
};
