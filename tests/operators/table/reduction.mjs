import { isFloat } from '../../../build/replay.js';
import { values } from '../draw.mjs';
import { abs, folded, forEachIndex, mapElements, max, mean, min, Plain, sum, zeroOf } from '../plain.mjs';
import { exact, summed } from './tolerances.mjs';

const withoutAxes = (kept, axes) => kept.reshaped(kept.shape.filter((_, axis) => !axes.includes(axis)));

function reduction(fold, tolerance, kind = values.usual) {
  return {
    draw(draw) {
      const input = draw.operand('input', kind);
      return { input, options: { axes: draw.chance(0.8) ? draw.axes(input) : undefined, keepDimensions: draw.flag() } };
    },
    reference({ input, axes = [...input.shape.keys()], keepDimensions }) {
      const kept = folded(input, axes, fold);
      return keepDimensions ? kept : withoutAxes(kept, axes);
    },
    tolerance,
  };
}

function argReduction(better) {
  return {
    draw(draw) {
      const input = draw.operand('input');
      const outputDataType = draw.maybe(() => draw.dataType('output'));
      return { input, axis: draw.axis(input), options: { keepDimensions: draw.flag(), outputDataType } };
    },
    reference({ input, axis, keepDimensions, outputDataType = 'int32' }) {
      const kept = folded(input, [axis], (row) => BigInt(row.indexOf(row.reduce(better))), outputDataType);
      return keepDimensions ? kept : withoutAxes(kept, [axis]);
    },
  };
}

const squares = (row) => row.map((x) => x * x);
const logSumExp = (row) => {
  const largest = row.reduce(max);
  return largest + Math.log(sum(row.map((x) => Math.exp(x - largest))));
};

/** A NaN is rare enough that most rows have none. */
const seldomSpecial = (draw, dataType) => (draw.chance(20 / draw.size) ? values.any : values.usual)(draw, dataType);

/** Mostly ±1, so that a long product neither overflows nor gathers rounding errors. */
function factors(draw, dataType) {
  if (draw.chance(8 / draw.size))
    return isFloat(dataType) ? values.between(0.5, 2)(draw, dataType) : values.usual(draw, dataType);
  return isFloat(dataType) ? draw.pick([1, -1]) : 1n;
}

/** Numbers whose exponentials overflow. */
const logits = (draw, dataType) => (draw.chance(0.9) ? values.usual : values.between(-120, 120))(draw, dataType);

export const reductions = {
  reduceSum: reduction(sum, summed),
  reduceMean: reduction(mean, summed),
  reduceL1: reduction((row) => sum(row.map(abs)), summed),
  reduceL2: reduction((row) => Math.sqrt(sum(squares(row))), summed),
  reduceSumSquare: reduction((row) => sum(squares(row)), summed),
  reduceLogSum: reduction((row) => Math.log(sum(row)), summed, values.between(0.1, 4)),
  reduceLogSumExp: reduction(logSumExp, summed, logits),
  reduceProduct: reduction((row) => row.reduce((a, b) => a * b), summed, factors),
  reduceMax: reduction((row) => row.reduce(max), exact, seldomSpecial),
  reduceMin: reduction((row) => row.reduce(min), exact, seldomSpecial),
  argMax: argReduction(max),
  argMin: argReduction(min),

  cumulativeSum: {
    draw(draw) {
      const input = draw.operand('input');
      return { input, axis: draw.axis(input), options: { exclusive: draw.flag(), reversed: draw.flag() } };
    },
    reference({ input, axis, exclusive, reversed }) {
      const output = new Plain(input.dataType, input.shape, [...input.values]);
      const size = input.shape[axis];
      forEachIndex(input.shape.with(axis, 1), (index) => {
        let total = zeroOf(input.dataType);
        for (let step = 0; step < size; step++) {
          const offset = input.offsetOf(index.with(axis, reversed ? size - 1 - step : step));
          output.values[offset] = exclusive ? total : total + input.values[offset];
          total += input.values[offset];
        }
      });
      return output;
    },
    tolerance: summed,
  },

  softmax: {
    draw(draw) {
      const input = draw.operand('input', logits);
      return { input, axis: draw.axis(input) };
    },
    reference: ({ input, axis }) =>
      mapElements(input.dataType, [input, folded(input, [axis], logSumExp)], (x, logTotal) => Math.exp(x - logTotal)),
    tolerance: summed,
  },
};
