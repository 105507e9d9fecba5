import { values } from '../draw.mjs';
import { clamp, rangeOf, roundEven, tabulate } from '../plain.mjs';
import { ulps } from './tolerances.mjs';

/** The shape of the scales for an input: one in all, one for each index of some axes, or one for each block. */
function drawScaleShape(draw, shape) {
  if (draw.chance(0.2)) return draw.pick([[], shape.map(() => 1)]);
  return shape.map((size) =>
    draw.pick([1, size, ...[2, 3, 4, 8, 16, 32].filter((block) => size % block === 0).map((block) => size / block)]),
  );
}

/** Calls `compute` with each element, and the scale and zero point of its block. */
function blockwise(dataType, { input, scale, zeroPoint }, compute) {
  return tabulate(dataType, input.shape, (index) => {
    const block = scale.shape.map((count, axis) => Math.floor((index[axis] * count) / input.shape[axis]));
    return compute(input.at(index), scale.at(block), zeroPoint.at(block));
  });
}

/** The whole range of the narrow types; for the 32-bit ones, as much as float16 can hold. */
const quantized = (draw, dataType) =>
  (dataType.endsWith('32') ? values.between(-30000, 30000) : values.usual)(draw, dataType);

export const quantization = {
  dequantizeLinear: {
    draw(draw) {
      const input = draw.operand('input', quantized);
      const shape = drawScaleShape(draw, input.shape);
      return {
        input,
        scale: draw.tensor(draw.dataType('scale'), shape, values.between(0.01, 1)),
        zeroPoint: draw.tensor(input.dataType, shape, quantized),
      };
    },
    reference: (call) => blockwise(call.scale.dataType, call, (q, scale, zeroPoint) => Number(q - zeroPoint) * scale),
    tolerance: ulps(1),
  },

  quantizeLinear: {
    draw(draw) {
      // Sixteenths over scales of few bits: many exact ties, and no quotient so near a tie that precision decides.
      const input = draw.operand('input', () => draw.integer(-400, 400) / 16);
      const shape = drawScaleShape(draw, input.shape);
      return {
        input,
        scale: draw.tensor(input.dataType, shape, () => draw.pick([0.125, 0.375, 0.5, 1, 1.75, 3])),
        zeroPoint: draw.tensor(draw.dataType('zeroPoint'), shape),
      };
    },
    reference(call) {
      const { dataType } = call.zeroPoint;
      return blockwise(dataType, call, (x, scale, zeroPoint) =>
        clamp(BigInt(roundEven(x / scale)) + zeroPoint, ...rangeOf(dataType)),
      );
    },
  },
};
