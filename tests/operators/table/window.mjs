// Operators that slide a window over images. The references work in one layout, and convert before and after.
import { isFloat } from '../../../build/replay.js';
import { values } from '../draw.mjs';
import { clamp, listOf, max, mean, relaid, sum, tabulate } from '../plain.mjs';
import { exact, summed } from './tolerances.mjs';

const inLayout = (layout, sizes) => [...layout].map((letter) => sizes[letter]);
const spanOf = (size, dilation) => (size - 1) * dilation + 1;

/** The window along the height and along the width. */
const axesOf = (sizes, { padding = [0, 0, 0, 0], strides = [1, 1], dilations = [1, 1] }) =>
  sizes.map((size, i) => {
    const [before, after] = padding.slice(2 * i);
    return { size, before, after, stride: strides[i], dilation: dilations[i], span: spanOf(size, dilations[i]) };
  });

/** For each output position, the taps inside the image, as [place in the window, place in the image]. */
function tapsAlong(window, imageSize, outputSize) {
  return listOf(outputSize, (output) =>
    listOf(window.size, (tap) => [tap, output * window.stride - window.before + tap * window.dilation]).filter(
      ([, place]) => place >= 0 && place < imageSize,
    ),
  );
}

const outputSizeOf = (window, imageSize, round = Math.floor) =>
  round((window.before + imageSize + window.after - window.span) / window.stride) + 1;

/** Half the time, one of the square windows that networks use, and that have kernels of their own. */
function drawWindow(draw) {
  if (draw.chance()) {
    const [size, stride] = [draw.pick([1, 2, 3, 3, 3, 5]), draw.pick([1, 1, 2])];
    return { sizes: [size, size], options: { strides: [stride, stride], padding: listOf(4, () => (size - 1) >> 1) } };
  }
  const sizes = listOf(2, () => draw.integer(1, 4));
  const pair = () => draw.maybe(() => listOf(2, () => draw.integer(1, 3)));
  const padding = draw.maybe(() => listOf(4, (side) => draw.integer(0, sizes[side >> 1] - 1)));
  return { sizes, options: { strides: pair(), dilations: pair(), padding } };
}

/** A batch size, and an image that the window fits into, of about `pixels` pixels in all. */
function drawImage(draw, pixels, { sizes, options }) {
  const n = draw.pick([1, 1, 2, 3]);
  const [h, w] = axesOf(sizes, options).map((window) =>
    Math.max(window.span, Math.round(Math.sqrt(pixels / n) * draw.real(0.5, 1.3))),
  );
  return { n, h, w };
}

/** Groups, and the input and output channels of each: dense, grouped or depthwise. */
function drawChannels(draw) {
  const most = Math.ceil(1.3 * Math.cbrt(draw.size));
  const some = (limit) => draw.integer(1, Math.ceil(limit));
  return draw.pick([
    [1, some(most), some(most)],
    [1, some(most), some(most)],
    [1, some(4), some(most)],
    [draw.integer(2, 4), some(most / 3), some(most / 3)],
    [some(most), 1, draw.pick([1, 1, 2])],
  ]);
}

/** @param filterChannels given the groups and each one's channels, the filter's sizes along "i" and "o" */
function drawConvolution(draw, filterLayouts, filterChannels, size) {
  const dataType = draw.dataType();
  const [inputLayout, filterLayout] = [draw.pick(['nchw', 'nhwc']), draw.pick(filterLayouts)];
  const [groups, inputs, outputs] = drawChannels(draw);
  const window = drawWindow(draw);
  const image = drawImage(draw, size / (groups * Math.max(inputs, outputs)), window);
  const [h, w] = window.sizes;
  return {
    input: draw.tensor(dataType, inLayout(inputLayout, { ...image, c: groups * inputs })),
    filter: draw.tensor(dataType, inLayout(filterLayout, { ...filterChannels(groups, inputs, outputs), h, w })),
    options: {
      ...window.options,
      groups,
      inputLayout,
      filterLayout,
      bias: draw.maybe(() => draw.tensor(dataType, [groups * outputs])),
    },
  };
}

/**
 * Sums products over the taps and a group's input channels. `image` is NHWC and `filter` OHWI. `filterIndex` says where
 * a tap's weights start, given the output channel, the tap and the group's first input channel.
 */
function convolved({ bias, groups, inputLayout }, image, filter, outputChannels, [rowTaps, columnTaps], filterIndex) {
  const depth = image.shape[3] / groups;
  const shape = [image.shape[0], rowTaps.length, columnTaps.length, outputChannels];
  const output = tabulate(image.dataType, shape, ([n, y, x, channel]) => {
    const firstInput = Math.floor(channel / (outputChannels / groups)) * depth;
    let total = bias?.values[channel] ?? 0;
    for (const [tapY, row] of rowTaps[y]) {
      for (const [tapX, column] of columnTaps[x]) {
        const pixel = image.offsetOf([n, row, column, firstInput]);
        const weights = filter.offsetOf(filterIndex(channel, tapY, tapX, firstInput));
        for (let i = 0; i < depth; i++) total += image.values[pixel + i] * filter.values[weights + i];
      }
    }
    return total;
  });
  return relaid(output, 'nhwc', inputLayout);
}

const transposedSizeOf = (window, imageSize) =>
  (imageSize - 1) * window.stride + window.span - window.before - window.after;

const convolutions = {
  conv2d: {
    draw: (draw) =>
      drawConvolution(draw, ['oihw', 'hwio', 'ohwi', 'ihwo'], (groups, i, o) => ({ i, o: groups * o }), draw.size / 2),
    reference(call) {
      const [image, filter] = [
        relaid(call.input, call.inputLayout, 'nhwc'),
        relaid(call.filter, call.filterLayout, 'ohwi'),
      ];
      const taps = axesOf(filter.shape.slice(1, 3), call).map((window, i) => {
        const size = image.shape[1 + i];
        return tapsAlong(window, size, outputSizeOf(window, size));
      });
      return convolved(call, image, filter, filter.shape[0], taps, (channel, y, x) => [channel, y, x, 0]);
    },
    tolerance: summed,
  },

  convTranspose2d: {
    draw(draw) {
      const call = drawConvolution(
        draw,
        ['iohw', 'hwoi', 'ohwi'],
        (groups, i, o) => ({ i: groups * i, o }),
        draw.size / 6,
      );
      const { input, filter, options } = call;
      const windows = axesOf(
        [...'hw'].map((letter) => filter.shape[options.filterLayout.indexOf(letter)]),
        options,
      );
      const extra = windows.map(({ stride }) => draw.integer(0, stride - 1));
      const outputSizes = windows.map(
        (window, i) => transposedSizeOf(window, input.shape[options.inputLayout.indexOf('hw'[i])]) + extra[i],
      );
      return { ...call, options: { ...options, ...draw.pick([{}, { outputPadding: extra }, { outputSizes }]) } };
    },
    reference({ outputSizes, outputPadding = [0, 0], ...call }) {
      const [image, filter] = [
        relaid(call.input, call.inputLayout, 'nhwc'),
        relaid(call.filter, call.filterLayout, 'ohwi'),
      ];
      // The taps of the convolution that goes the other way, turned around.
      const taps = axesOf(filter.shape.slice(1, 3), call).map((window, i) => {
        const size = outputSizes?.[i] ?? transposedSizeOf(window, image.shape[1 + i]) + outputPadding[i];
        const turned = listOf(size, () => []);
        for (const [source, own] of tapsAlong(window, size, image.shape[1 + i]).entries()) {
          for (const [tap, place] of own) turned[place].push([tap, source]);
        }
        return turned;
      });
      const perGroup = filter.shape[0];
      return convolved(call, image, filter, perGroup * call.groups, taps, (channel, y, x, first) => [
        channel % perGroup,
        y,
        x,
        first,
      ]);
    },
    tolerance: summed,
  },
};

function poolTaps({ input, layout, windowDimensions, outputShapeRounding = 'floor', outputSizes, ...options }) {
  const sizes = [...'hw'].map((letter) => input.shape[layout.indexOf(letter)]);
  return axesOf(windowDimensions ?? sizes, options).map((window, i) =>
    tapsAlong(window, sizes[i], outputSizes?.[i] ?? outputSizeOf(window, sizes[i], Math[outputShapeRounding])),
  );
}

function pooling(fold, tolerance, kind) {
  return {
    draw(draw) {
      const [layout, window, c] = [
        draw.pick(['nchw', 'nhwc']),
        drawWindow(draw),
        draw.integer(1, Math.ceil(Math.cbrt(draw.size))),
      ];
      const input = draw.tensor(
        draw.dataType(),
        inLayout(layout, { ...drawImage(draw, draw.size / c / 2, window), c }),
        kind,
      );
      if (draw.chance(0.15)) return { input, options: { layout } };

      const options = { layout, windowDimensions: window.sizes, ...window.options };
      const roundedUp = poolTaps({ input, ...options, outputShapeRounding: 'ceil' });
      // What a window with no tap inside the image gives is not specified.
      if (roundedUp.flat().some((taps) => taps.length === 0)) return { input, options };
      const rounding = draw.pick([
        {},
        { outputShapeRounding: 'ceil' },
        { outputSizes: roundedUp.map((taps) => taps.length) },
      ]);
      return { input, options: { ...options, ...rounding } };
    },
    reference(call) {
      const image = relaid(call.input, call.layout, 'nchw');
      const [rowTaps, columnTaps] = poolTaps(call);
      const shape = [...image.shape.slice(0, 2), rowTaps.length, columnTaps.length];
      const output = tabulate(image.dataType, shape, ([n, c, y, x]) => {
        const covered = [];
        for (const [, row] of rowTaps[y])
          for (const [, column] of columnTaps[x]) covered.push(image.at([n, c, row, column]));
        return fold(covered);
      });
      return relaid(output, 'nchw', call.layout);
    },
    tolerance,
  };
}

/** The [place in the input, weight] pairs that make an output whose centre falls at `center`. */
const SAMPLERS = {
  'nearest-neighbor': (center, size) => [[clamp(Math.ceil(center - 0.5), 0, size - 1), 1]],
  linear(center, size) {
    const x = clamp(center, 0, size - 1);
    return [
      [Math.floor(x), 1 - (x % 1)],
      [Math.ceil(x), x % 1],
    ];
  },
};

function resampled(outputs, { mode }) {
  if (mode !== 'linear') return exact(outputs);
  // The spec does not say how to round an interpolated integer.
  return isFloat(outputs[0].dataType) ? summed(outputs) : { metric: 'ULP', value: 1 };
}
resampled.summary = 'nearest: exact; linear: as a sum, or within 1 for integers';

const resample2d = {
  draw(draw) {
    const input = draw.operand('input', values.usual, draw.size / 4);
    const axes = draw.pick([undefined, [1, 2], [2, 3], draw.shuffled([0, 1, 2, 3]).slice(2)]);
    const sizes = (axes ?? [2, 3]).map((axis) => input.shape[axis]);
    const resizing = draw.pick([
      { scales: sizes.map((size) => draw.pick(size % 2 === 0 ? [0.5, 1.5, 2] : [1, 2, 3])) },
      { sizes: sizes.map((size) => draw.integer(1, 2 * size + 1)) },
    ]);
    return {
      input,
      options: { mode: draw.pick([undefined, 'nearest-neighbor', 'linear', 'linear']), axes, ...resizing },
    };
  },
  reference({
    input,
    mode = 'nearest-neighbor',
    axes = [2, 3],
    scales,
    sizes = axes.map((axis, i) => input.shape[axis] * scales[i]),
  }) {
    const resampledAlong = (source, axis, i) =>
      tabulate(source.dataType, source.shape.with(axis, sizes[i]), (index) => {
        const center = ((index[axis] + 0.5) * source.shape[axis]) / sizes[i] - 0.5;
        return sum(
          SAMPLERS[mode](center, source.shape[axis]).map(
            ([place, weight]) => weight * Number(source.at(index.with(axis, place))),
          ),
        );
      });
    const output = axes.reduce(resampledAlong, input);
    if (!isFloat(input.dataType)) output.values = output.values.map((value) => BigInt(Math.round(value)));
    return output;
  },
  tolerance: resampled,
};

export const windowed = {
  ...convolutions,
  averagePool2d: pooling(mean, summed, values.usual),
  l2Pool2d: pooling((covered) => Math.sqrt(sum(covered.map((x) => x * x))), summed, values.usual),
  maxPool2d: pooling((covered) => covered.reduce(max), exact, values.any),
  resample2d,
};
