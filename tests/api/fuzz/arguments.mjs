// Random arguments for any operator, from its WebIDL and its limits. Most are plausible, and a few are hostile.
import { argumentsOf, fieldsOf, readModel } from '../../../scripts/idl/model.mjs';

const model = readModel();

export const OPERATORS = model.operators;
export const DATA_TYPES = model.enums.get('MLOperandDataType');

const EXTREME_INTEGERS = [0, 255, 65_535, 65_536, 2 ** 30, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1];
const REALS = [0, -0, 1, -1, 0.5, 2, 3, 1e-5, 1e-42, 6, 1e9, 3e38, -1e300];
const NUMBERS = [...REALS, Number.NaN, Number.POSITIVE_INFINITY, 7n, -(2n ** 63n), 2n ** 70n];
export const JUNK = [
  undefined,
  null,
  -1,
  1.5,
  Number.NaN,
  2 ** 53,
  1n,
  '',
  'x',
  Symbol(),
  [],
  [[]],
  {},
  true,
  () => {},
];

/** How many entries a list has, where that is not the rank of the input. */
const LIST_LENGTHS = {
  padding: 4,
  strides: 2,
  dilations: 2,
  windowDimensions: 2,
  outputPadding: 2,
  outputSizes: 2,
  scales: 2,
};

/** The shapes of the recurrent operators' tensors, which chance alone would not find. */
function recurrentShape(operator, name, size) {
  const gates = (operator.startsWith('gru') ? 3 : 4) * size;
  const shape = /peephole/.test(name)
    ? [3 * size]
    : /bias/i.test(name)
      ? [gates]
      : [/weight/i.test(name) ? gates : size, size];
  return operator.endsWith('Cell') ? shape : [name === 'input' ? size : 1, ...shape];
}

/** One attempt at a call. Its sizes mostly come from one number, so that they often fit each other. */
export class Attempt {
  #random;
  #operator;
  #limits;
  #operandOf;
  #size;
  #first;

  /** `operandOf(descriptor)` supplies a tensor. `first`, if given, is the first operand. */
  constructor(random, operator, limits, operandOf, first) {
    this.#random = random;
    this.#operator = operator;
    this.#limits = limits[operator.name];
    this.#operandOf = operandOf;
    this.#first = first;
    this.#size = first?.shape.length ? random.pick(first.shape) : random.pick([1, 2, 2, 3, 4, 5, 8, 9, 16, 17, 33, 64]);
  }

  arguments() {
    const { required, options } = argumentsOf(this.#operator);
    const given = required.map(({ name, idlType }, index) =>
      index === 0 && this.#first && idlType.idlType === 'MLOperand' ? this.#first : this.#value(name, idlType),
    );
    const fields = fieldsOf(model, options).filter(() => this.#random.chance(0.4));
    return [...given, Object.fromEntries(fields.map(({ name, idlType }) => [name, this.#value(name, idlType)]))];
  }

  get #rank() {
    return this.#first?.shape.length ?? 2;
  }

  #value(name, type) {
    const random = this.#random;
    if (random.chance(0.004)) return random.pick(JUNK);
    if (type.union) return this.#value(name, random.pick(type.idlType));
    if (type.generic) return this.#list(name, type.idlType[0]);
    if (model.enums.has(type.idlType)) return random.pick(model.enums.get(type.idlType));
    const makers = {
      MLOperand: () => this.#operand(name),
      MLNumber: () => random.pick(NUMBERS),
      USVString: () => random.pick(['', 'label', '\0\ud800']),
      boolean: () => random.chance(),
      double: () => random.pick(REALS),
      float: () => random.pick(REALS),
      long: () => (random.chance(0.2) ? random.pick([-(2 ** 31), 2 ** 31 - 1]) : random.integer(-4, 4)),
    };
    return makers[type.idlType]?.() ?? this.#integer(name);
  }

  #integer(name) {
    const random = this.#random;
    if (random.chance(0.04)) return random.pick(EXTREME_INTEGERS);
    if (name === 'axis') return random.integer(0, Math.max(0, this.#rank - 1));
    if (name === 'steps' || name === 'hiddenSize') return this.#size;
    return random.pick([/adding|starts/.test(name) ? 0 : 1, 1, 1, 2, 3, this.#size]);
  }

  #list(name, itemType) {
    const random = this.#random;
    const axes = random.shuffled(Array.from({ length: this.#rank }, (_, axis) => axis));
    if (random.chance(0.9)) {
      if (name === 'permutation') return axes;
      if (name === 'axes') return axes.slice(0, random.integer(0, axes.length));
      if (name === 'newShape' && this.#first) return [random.pick([1, 1, 3]), ...random.shuffled(this.#first.shape)];
    }
    const usual = this.#operator.name === 'slice' ? this.#rank : (LIST_LENGTHS[name] ?? this.#rank);
    const length = /inputs|activations|splits/.test(name) || random.chance(0.1) ? random.integer(0, 4) : usual;
    return Array.from({ length }, () => this.#value(name, itemType));
  }

  #operand(name) {
    const random = this.#random;
    const { dataTypes, rankRange } = this.#limits[name];
    const matching = dataTypes.includes(this.#first?.dataType) && random.chance(0.95);
    const usual = dataTypes.includes('float32') && random.chance() ? 'float32' : random.pick(dataTypes);
    const dataType = random.chance(0.01) ? random.pick(DATA_TYPES) : matching ? this.#first.dataType : usual;
    const operand = this.#operandOf({ dataType, shape: this.#shape(name, rankRange) });
    this.#first ??= operand;
    return operand;
  }

  #shape(name, { min, max }) {
    const random = this.#random;
    if (/^(gru|lstm)/.test(this.#operator.name) && random.chance(0.97)) {
      return recurrentShape(this.#operator.name, name, this.#size);
    }
    if (this.#first && this.#rank >= min && this.#rank <= max && random.chance(0.7)) {
      return this.#first.shape.map((size) => (random.chance(0.2) ? random.pick([1, 1, 3]) : size));
    }
    const rank = random.integer(min, random.chance(0.9) ? Math.min(max, Math.max(min, 4)) : max);
    return Array.from({ length: rank }, () =>
      rank > 4 ? random.integer(1, 3) : random.pick([1, 3, this.#size, this.#size, this.#size]),
    );
  }
}
