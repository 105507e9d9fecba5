// One seeded session of random calls. Each must end in a result or in an error of the spec; anything else is thrown.
import { elementCount, isBig, store } from '../../../build/replay.js';
import { loadOps, MLGraphBuilder, ml } from '../../support/product.mjs';
import { Random } from '../../support/random.mjs';
import { Attempt, JUNK, OPERATORS } from './arguments.mjs';

/** Larger tensors are validated but not computed, to keep sessions short. */
const MAX_ELEMENTS = 40_000;

/** What an engine says of a fault in the package's own script. */
const ENGINE_MESSAGE = /Cannot read prop|is not a function|is not iterable|Cannot set prop|Cannot destructure/;

const isSmall = ({ shape }) => elementCount(shape) <= MAX_ELEMENTS;

function allowSpecError(error) {
  const isRefusal = error instanceof TypeError && !ENGINE_MESSAGE.test(error.message);
  if (!isRefusal && !['InvalidStateError', 'UnknownError'].includes(error.name)) throw error;
}

function tolerating(call) {
  try {
    return call();
  } catch (error) {
    return allowSpecError(error);
  }
}

class Session {
  accepted = [];
  #random;
  #ops;
  #log;
  #pending = [];

  constructor(seed, ops, log) {
    this.#random = new Random(seed);
    this.#ops = ops;
    this.#log = log;
  }

  /** Arbitrary bits, which make wild indices and every sort of float, or small values. */
  #dataFor({ dataType, shape }) {
    const { data } = store({ dataType, shape, values: isBig(dataType) ? 0n : 0 });
    const isWild = this.#random.chance(0.4);
    const target = isWild ? new Uint8Array(data.buffer) : data;
    const convert = typeof target[0] === 'bigint' ? BigInt : Number;
    for (let index = 0; index < target.length; index++) {
      target[index] = convert(isWild ? this.#random.uint32() : this.#random.integer(-2, 3));
    }
    return data;
  }

  /** Makes the call that the builder has accepted through the direct API too, where it must succeed. */
  #callDirectly(name, args) {
    const convert = (value) => {
      if (value?.dataType) return { data: this.#dataFor(value), shape: value.shape, dataType: value.dataType };
      if (Array.isArray(value)) return value.map(convert);
      if (value?.constructor !== Object) return value;
      return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, convert(member)]));
    };
    const converted = args.map(convert);
    this.#log(name, converted);
    this.#ops[name](...converted);
  }

  async #buildGraph(context) {
    const random = this.#random;
    const builder = new MLGraphBuilder(context);
    const limits = context.opSupportLimits();
    const results = [];
    /** The inputs that each operand depends on, by name. */
    const inputsOf = new Map();
    let used = [];

    const operandOf = (descriptor) => {
      const fits = ({ dataType, shape }) => dataType === descriptor.dataType && `${shape}` === `${descriptor.shape}`;
      let operand = random.chance(0.7) && results.findLast(fits);
      if (!operand) {
        const name = `input ${inputsOf.size}`;
        const isConstant = isSmall(descriptor) && random.chance();
        operand = isConstant
          ? builder.constant(descriptor, this.#dataFor(descriptor))
          : builder.input(name, descriptor);
        inputsOf.set(operand, isConstant ? {} : { [name]: operand });
      }
      used.push(operand);
      return operand;
    };

    for (let count = random.integer(1, 12); count > 0; count--) {
      const operator = random.pick(OPERATORS);
      for (let tries = 0; tries < 12; tries++) {
        const first = random.chance(0.6) ? results.at(random.chance(0.8) ? -1 : 0) : undefined;
        used = first ? [first] : [];
        const args = tolerating(() => new Attempt(random, operator, limits, operandOf, first).arguments());
        const outputs = args && [tolerating(() => builder[operator.name](...args)) ?? []].flat();
        if (!outputs?.length || ![...used, ...outputs].every(isSmall)) continue;
        const passed = args.flatMap((arg) => (arg?.constructor === Object ? Object.values(arg) : arg));
        const inputs = Object.assign({}, ...passed.map((operand) => inputsOf.get(operand)));
        for (const output of outputs) inputsOf.set(output, inputs);
        results.push(...outputs);
        this.accepted.push(operator.name);
        this.#callDirectly(operator.name, args);
        break;
      }
    }

    if (results.length === 0) return undefined;
    const outputs = results.filter((_, index) => index === results.length - 1 || random.chance(0.3));
    const inputs = Object.assign({}, ...outputs.map((output) => inputsOf.get(output)));
    const tensorsFor = async (operands) => {
      const create = ({ dataType, shape }) => context.createTensor({ dataType, shape, readable: true, writable: true });
      return Object.fromEntries(
        await Promise.all(Object.entries(operands).map(async ([name, of]) => [name, await create(of)])),
      );
    };
    this.#log('build');
    const graph = await builder.build({ ...outputs });
    return { context, graph, inputs: await tensorsFor(inputs), outputs: await tensorsFor(outputs) };
  }

  #act(jobs) {
    const random = this.#random;
    const job = random.pick(jobs);
    const { context, graph, inputs, outputs } = job;
    const stray = (value) =>
      random.chance(0.05) ? random.pick([...JUNK, ...Object.values(random.pick(jobs))]) : value;
    const tensor = random.pick([...Object.values(inputs), ...Object.values(outputs)]);
    const data = this.#dataFor(tensor);
    const common = [
      () => context.writeTensor(stray(tensor), stray(data)),
      () => context.dispatch(stray(graph), stray(inputs), stray(outputs)),
      () => context.readTensor(stray(tensor), ...(random.chance() ? [stray(data)] : [])),
    ];
    const rare = [() => tensor.destroy(), () => graph.destroy(), () => context.destroy()];
    const result = tolerating(random.pick(random.chance(0.08) ? rare : common));
    if (result) this.#pending.push(result.catch(allowSpecError));
    if (random.chance(0.1)) structuredClone(data.buffer, { transfer: [data.buffer] });
  }

  async run() {
    const random = this.#random;
    const contexts = [await ml.createContext(), await ml.createContext()];
    const jobs = [];
    for (let count = random.integer(1, 3); count > 0; count--) {
      const job = await this.#buildGraph(random.pick(contexts));
      if (!job) continue;
      for (const tensor of Object.values(job.inputs)) job.context.writeTensor(tensor, this.#dataFor(tensor));
      job.context.dispatch(job.graph, job.inputs, job.outputs);
      this.#pending.push(job.context.readTensor(job.outputs[0]).catch(allowSpecError));
      jobs.push(job);
    }
    for (let count = jobs.length * 8; count > 0; count--) {
      this.#act(jobs);
      if (random.chance(0.2)) await random.pick(this.#pending);
    }
    await Promise.all(this.#pending);
    for (const context of contexts) context.destroy();
  }
}

/** Returns the names of the operators that were computed. `log` hears of each computation before it begins. */
export async function fuzz(seed, log = () => {}) {
  const session = new Session(seed, await loadOps(), log);
  await session.run();
  return session.accepted;
}
