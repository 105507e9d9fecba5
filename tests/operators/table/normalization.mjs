import { values } from '../draw.mjs';
import { folded, mapElements, mean, tabulate } from '../plain.mjs';
import { summed } from './tolerances.mjs';

/** The mean and the variance over `axes`, as functions of an index into the input. */
function momentsOver(input, axes) {
  const means = folded(input, axes, mean);
  const variances = folded(
    mapElements(input.dataType, [input, means], (x, m) => (x - m) ** 2),
    axes,
    mean,
  );
  return (index) => [means.at(index), variances.at(index)];
}

/** `scale` and `bias` run along `axes` of the input. */
function normalized({ input, scale, bias, epsilon = 1e-5 }, axes, momentsAt) {
  return tabulate(input.dataType, input.shape, (index) => {
    const [center, variance] = momentsAt(index);
    const own = axes.map((axis) => index[axis]);
    return ((input.at(index) - center) / Math.sqrt(variance + epsilon)) * (scale?.at(own) ?? 1) + (bias?.at(own) ?? 0);
  });
}

/** Short rows get a large epsilon: two values that happen to be close would magnify any rounding of their mean. */
function drawOptions(draw, input, axes, rowLength = Infinity) {
  const parameter = () =>
    draw.tensor(
      input.dataType,
      axes.map((axis) => input.shape[axis]),
    );
  const epsilon = rowLength > 1 && rowLength < 8 ? 0.25 : draw.maybe(() => 0.25);
  return { scale: draw.maybe(parameter), bias: draw.maybe(parameter), epsilon };
}

const lengthOver = (input, axes) => axes.reduce((length, axis) => length * input.shape[axis], 1);
const offCenter = values.between(-1, 7);
const channelAxis = (layout = 'nchw') => layout.indexOf('c');
const spatialAxes = (layout = 'nchw') => [layout.indexOf('h'), layout.indexOf('w')];
const allButFirst = (input) => [...input.shape.keys()].slice(1);

export const normalization = {
  batchNormalization: {
    draw(draw) {
      const input = draw.operand('input');
      const axis = draw.axis(input);
      const statistic = (kind) => draw.tensor(input.dataType, [input.shape[axis]], kind);
      const options = { axis, ...drawOptions(draw, input, [axis]) };
      return { input, mean: statistic(values.usual), variance: statistic(values.between(0.25, 4)), options };
    },
    reference: (call) =>
      normalized(call, [call.axis], (index) => [
        call.mean.values[index[call.axis]],
        call.variance.values[index[call.axis]],
      ]),
    tolerance: summed,
  },

  instanceNormalization: {
    draw(draw) {
      const input = draw.operand('input', offCenter);
      const layout = draw.pick([undefined, 'nchw', 'nhwc']);
      return {
        input,
        options: { layout, ...drawOptions(draw, input, [channelAxis(layout)], lengthOver(input, spatialAxes(layout))) },
      };
    },
    reference: (call) =>
      normalized(call, [channelAxis(call.layout)], momentsOver(call.input, spatialAxes(call.layout))),
    tolerance: summed,
  },

  layerNormalization: {
    draw(draw) {
      const input = draw.operand('input', offCenter);
      const axes = draw.pick([undefined, draw.axes(input), [...input.shape.keys()].slice(-1)]);
      const over = axes ?? allButFirst(input);
      return { input, options: { axes, ...drawOptions(draw, input, over, lengthOver(input, over)) } };
    },
    reference({ axes, ...call }) {
      const over = axes ?? allButFirst(call.input);
      return normalized(call, over, momentsOver(call.input, over));
    },
    tolerance: summed,
  },
};
