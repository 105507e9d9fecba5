import { functions, isBig, isFloat } from '../../../build/replay.js';
import { BOUNDS } from '../../accuracy/bounds.mjs';
import { values } from '../draw.mjs';
import { abs, clamp, mapElements, max, min, roundEven, roundTo, saturate, zeroOf } from '../plain.mjs';
import { exact, summed, ulps } from './tolerances.mjs';

const truth = (condition) => (condition ? 1n : 0n);
const isInteger = (x) => typeof x === 'bigint';

/** `compute` takes an element, and the call's arguments and options. */
function unary(
  compute,
  tolerance = exact,
  { kind = values.any, options = () => ({}), operand = 'input', output } = {},
) {
  return {
    draw(draw) {
      const input = draw.operand(operand, kind);
      return { [operand]: input, options: options(draw, input.dataType) };
    },
    reference: (call) => mapElements(output ?? call[operand].dataType, [call[operand]], (x) => compute(x, call)),
    tolerance,
  };
}

function binary(compute, tolerance = exact, { kinds = [values.any, values.any], operands = ['a', 'b'], output } = {}) {
  return {
    draw(draw) {
      const dataType = draw.dataType(operands[0]);
      const shapes = draw.broadcastable(draw.shape(draw.rank(operands[0])), 2);
      return Object.fromEntries(operands.map((name, i) => [name, draw.tensor(dataType, shapes[i], kinds[i])]));
    },
    reference: (call) =>
      mapElements(
        output ?? call[operands[0]].dataType,
        operands.map((name) => call[name]),
        compute,
      ),
    tolerance,
  };
}

const either = (first, second) => (draw, dataType) => (draw.chance() ? first : second)(draw, dataType);
const byType = (floats, integers) => (draw, dataType) => (isFloat(dataType) ? floats : integers)(draw, dataType);

/** Few enough values that some pairs are equal. */
const oftenEqual = either(values.any, (draw, dataType) => (isFloat(dataType) ? Number : BigInt)(draw.integer(0, 2)));
const truthValues = (draw) => BigInt(draw.pick([0, 0, 0, 1, 2, 128, 255]));
const halves = either(values.any, (draw) => draw.integer(-9, 9) / 2);

/** What dividing by 0, or the lowest integer by −1, gives is left open. */
function divisors(draw, dataType) {
  const divisor = values.usual(draw, dataType);
  return divisor === 0n || divisor === -1n ? 3n : divisor;
}

const comparison = (test) =>
  binary((a, b) => truth(test(a, b)), exact, { kinds: [oftenEqual, oftenEqual], output: 'uint8' });
const logical = (test) =>
  binary((a, b) => truth(test(a !== 0n, b !== 0n)), exact, { kinds: [truthValues, truthValues] });
const predicate = (test, kind) => unary((x) => truth(test(x)), exact, { operand: 'a', output: 'uint8', kind });
const withAlpha = (draw) => ({ alpha: draw.coefficient() });
const affine = { kind: values.usual, options: (draw) => ({ alpha: draw.coefficient(), beta: draw.coefficient() }) };

/** An MLNumber of a data type. */
export function drawNumber(draw, dataType) {
  const value = values.usual(draw, dataType);
  return isBig(dataType) ? value : Number(value);
}

/** An MLNumber as an element of a plain tensor. */
export const asElement = (dataType, number) => (isFloat(dataType) ? number : BigInt(number));

function clampOptions(draw, dataType) {
  const bounds = [drawNumber(draw, dataType), drawNumber(draw, dataType)];
  return { minValue: draw.maybe(() => min(...bounds)), maxValue: draw.maybe(() => max(...bounds)) };
}

function clampElement(x, { input: { dataType }, minValue, maxValue }) {
  const raised = minValue === undefined ? x : max(x, asElement(dataType, minValue));
  return maxValue === undefined ? raised : min(raised, asElement(dataType, maxValue));
}

/** Rounds once, where Number(x) and then float32 would round twice: the bits that a double drops count as one. */
function integerToFloat(x) {
  const hasDroppedBits = abs(x) >= 2n ** 53n && x % 4096n !== 0n;
  return Number(hasDroppedBits ? ((x >> 12n) | 1n) << 12n : x);
}

function castElement(x, dataType) {
  if (isFloat(dataType)) return isInteger(x) ? integerToFloat(x) : x;
  return isInteger(x) ? x : saturate(dataType, x);
}

export const elementwise = {
  abs: unary(abs),
  ceil: unary(Math.ceil),
  floor: unary(Math.floor),
  roundEven: unary(roundEven, exact, { kind: halves }),
  identity: unary((x) => x),
  neg: unary((x) => -x),
  sign: unary((x) => (isInteger(x) ? clamp(x, -1n, 1n) : Math.sign(x)), exact, { kind: values.usual }),
  reciprocal: unary((x) => 1 / x),
  sqrt: unary(Math.sqrt),
  exp: unary(Math.exp, ulps(BOUNDS.exp)),
  log: unary(Math.log, ulps(BOUNDS.log)),
  erf: unary(functions.erf, ulps(BOUNDS.erf)),
  sin: unary(Math.sin, ulps(BOUNDS.sin)),
  cos: unary(Math.cos, ulps(BOUNDS.cos)),
  tan: unary(Math.tan, ulps(BOUNDS.tan)),

  relu: unary((x, { input }) => max(x, zeroOf(input.dataType))),
  clamp: unary(clampElement, exact, { options: clampOptions }),
  tanh: unary(Math.tanh, ulps(BOUNDS.tanh)),
  sigmoid: unary(functions.sigmoid, ulps(BOUNDS.sigmoid)),
  softplus: unary(functions.softplus, ulps(BOUNDS.softplus)),
  softsign: unary(functions.softsign, ulps(BOUNDS.softsign), { kind: values.usual }),
  gelu: unary(functions.gelu, ulps(BOUNDS.gelu), { kind: values.usual }),
  hardSwish: unary(functions.hardSwish, ulps(BOUNDS.hardSwish)),
  elu: unary((x, { alpha = 1 }) => functions.elu(x, alpha), ulps(BOUNDS.elu), { options: withAlpha }),
  leakyRelu: unary((x, { input, alpha = 0.01 }) => functions.leakyRelu(x, roundTo(input.dataType, alpha)), exact, {
    options: withAlpha,
  }),
  hardSigmoid: unary((x, { alpha = 0.2, beta = 0.5 }) => functions.hardSigmoid(x, alpha, beta), summed, affine),
  linear: unary((x, { alpha = 1, beta = 0 }) => alpha * x + beta, summed, affine),

  add: binary((a, b) => a + b),
  sub: binary((a, b) => a - b),
  mul: binary((a, b) => a * b),
  div: binary((a, b) => a / b, exact, { kinds: [values.any, byType(values.any, divisors)] }),
  max: binary(max),
  min: binary(min),
  pow: binary((a, b) => a ** b, ulps(BOUNDS.pow), {
    kinds: [
      byType(values.usual, values.between(-5, 5)),
      byType(
        either(values.usual, (draw) => draw.integer(-2, 3)),
        values.between(0, 3),
      ),
    ],
  }),
  prelu: binary(functions.leakyRelu, exact, { operands: ['input', 'slope'] }),

  equal: comparison((a, b) => a === b),
  notEqual: comparison((a, b) => a !== b),
  greater: comparison((a, b) => a > b),
  greaterOrEqual: comparison((a, b) => a >= b),
  lesser: comparison((a, b) => a < b),
  lesserOrEqual: comparison((a, b) => a <= b),
  logicalAnd: logical((a, b) => a && b),
  logicalOr: logical((a, b) => a || b),
  logicalXor: logical((a, b) => a !== b),
  logicalNot: predicate((x) => x === 0n, truthValues),
  isNaN: predicate(Number.isNaN),
  isInfinite: predicate((x) => abs(x) === Infinity),

  where: {
    draw(draw) {
      const dataType = draw.dataType('trueValue');
      const shapes = draw.broadcastable(draw.shape(draw.rank('output')), 3);
      return {
        condition: draw.tensor('uint8', shapes[0], truthValues),
        trueValue: draw.tensor(dataType, shapes[1], values.any),
        falseValue: draw.tensor(dataType, shapes[2], values.any),
      };
    },
    reference: ({ condition, trueValue, falseValue }) =>
      mapElements(trueValue.dataType, [condition, trueValue, falseValue], (test, a, b) => (test ? a : b)),
  },

  cast: {
    draw: (draw) => ({
      input: draw.operand('input', either(values.any, values.between(-300, 300))),
      dataType: draw.dataType('output'),
    }),
    reference: ({ input, dataType }) => mapElements(dataType, [input], (x) => castElement(x, dataType)),
  },
};
