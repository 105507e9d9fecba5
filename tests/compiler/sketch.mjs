// A graph under construction. It has a method for each operator, called as the builder's is, and the values that these
// give can say what the plain references make of them.
import { elementCount, isFloat, withOperands } from '../../build/replay.js';
import { Draw, values } from '../operators/draw.mjs';
import { listOf, Plain } from '../operators/plain.mjs';
import { OPERATORS } from '../operators/table/index.mjs';
import { MLGraphBuilder, ml } from '../support/product.mjs';

export const context = await ml.createContext();

/** WEBNN_ROUNDS multiplies the number of seeds, and WEBNN_SEED changes them. */
export const seeds = (count) =>
  listOf(Math.ceil(count * (process.env.WEBNN_ROUNDS ?? 1)), (index) => `${index}${process.env.WEBNN_SEED ?? ''}`);

/** The references take arguments by name. Those of the operators that are left out are `input`, or `a` and `b`. */
const PARAMETERS = {
  argMax: ['input', 'axis'],
  batchNormalization: ['input', 'mean', 'variance'],
  cast: ['input', 'dataType'],
  concat: ['inputs', 'axis'],
  conv2d: ['input', 'filter'],
  convTranspose2d: ['input', 'filter'],
  dequantizeLinear: ['input', 'scale', 'zeroPoint'],
  expand: ['input', 'newShape'],
  gather: ['input', 'indices'],
  pad: ['input', 'beginningPadding', 'endingPadding'],
  prelu: ['input', 'slope'],
  quantizeLinear: ['input', 'scale', 'zeroPoint'],
  reshape: ['input', 'newShape'],
  scatterND: ['input', 'indices', 'updates'],
  slice: ['input', 'starts', 'sizes'],
  softmax: ['input', 'axis'],
  tile: ['input', 'repetitions'],
  where: ['condition', 'trueValue', 'falseValue'],
};

class Value {
  #evaluate;
  #reference;

  constructor(name, { dataType, shape }, evaluate) {
    Object.assign(this, { name, dataType, shape: [...shape] });
    this.#evaluate = evaluate;
  }

  /** The plain tensor, computed when it is first asked for. */
  get reference() {
    this.#reference ??= this.#evaluate();
    return this.#reference;
  }

  toJSON() {
    return this.name;
  }
}

export class Sketch extends Draw {
  /** With `operators`, the replayer's form of a graph. */
  inputs = new Map();
  operators = [];
  /** Every value, by name, in the order of its making. */
  values = new Map();
  /** Infers shapes, and is never built. */
  #builder = new MLGraphBuilder(context);
  #operands = new Map();

  constructor(seed) {
    super(seed);
    this.seed = seed;
  }

  /** An input or a constant. `kind` lists the elements, or draws one given the sketch, the type and their count. */
  leaf(shape, { dataType = 'float32', constant = false, kind = values.between(-1, 1) } = {}) {
    const count = elementCount(shape);
    const elements = Array.isArray(kind) ? kind : listOf(count, () => kind(this, dataType, count));
    const plain = new Plain(dataType, shape, elements);
    const name = `x${this.values.size}`;
    this.inputs.set(name, { ...plain.toListing(), constant });
    return this.#add(name, this.#builder.input(name, { dataType, shape }), () => plain);
  }

  constant(shape, options) {
    return this.leaf(shape, { ...options, constant: true });
  }

  /** A constant that holds one number throughout. */
  filled(number, shape = [], dataType = 'float32') {
    return this.constant(shape, { dataType, kind: () => (isFloat(dataType) ? Math.fround(number) : BigInt(number)) });
  }

  call(operator, ...given) {
    const args = JSON.parse(JSON.stringify(given));
    const operand = this.#builder[operator](...withOperands(args, (name) => this.#operands.get(name)));
    const name = `v${this.values.size}`;
    this.operators.push({ name: operator, args, outputs: [name] });
    return this.#add(name, operand, () => {
      const plain = withOperands(args, (key) => this.values.get(key)?.reference);
      const names = PARAMETERS[operator] ?? (plain[1] instanceof Plain ? ['a', 'b'] : ['input']);
      const positional = Object.fromEntries(names.map((parameter, index) => [parameter, plain[index]]));
      return OPERATORS[operator].reference({ ...positional, ...plain[names.length] });
    });
  }

  #add(name, operand, evaluate) {
    this.#operands.set(name, operand);
    this.values.set(name, new Value(name, operand, evaluate));
    return this.values.get(name);
  }

  /** The graph as text, for the message of a failure. */
  toString() {
    const calls = new Map(this.operators.map(({ name, args, outputs }) => [outputs[0], name + JSON.stringify(args)]));
    const lines = [...this.values.values()].map(({ name, dataType, shape }) => {
      const origin = calls.get(name)?.replaceAll('"', '') ?? (this.inputs.get(name).constant ? 'constant' : 'input');
      return `  ${name} ${dataType}[${shape}] = ${origin}`;
    });
    return [`seed "${this.seed}"`, ...lines].join('\n');
  }
}

for (const operator of Object.keys(OPERATORS)) {
  Sketch.prototype[operator] = function (...args) {
    return this.call(operator, ...args);
  };
}
