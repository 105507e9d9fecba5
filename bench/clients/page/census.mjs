// Counts the work that a framework hands to WebNN, by wrapping the interfaces' methods.
import { buildWith, describe, profile } from 'webnn-wasm/diagnostics';

const NOT_OPERATORS = ['constructor', 'input', 'constant', 'build'];

function wrap({ prototype }, name, wrapper) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    return wrapper(this, args, () => original.apply(this, args));
  };
}

export class Census {
  /** The operators that each builder, and then its graph, was given. */
  #nodes = new WeakMap();
  #dispatches;

  constructor({ dump = false } = {}) {
    const operators = Object.getOwnPropertyNames(MLGraphBuilder.prototype).filter((n) => !NOT_OPERATORS.includes(n));
    for (const name of operators) {
      wrap(MLGraphBuilder, name, (builder, _, proceed) => {
        this.#nodes.set(builder, (this.#nodes.get(builder) ?? 0) + 1);
        return proceed();
      });
    }
    wrap(MLGraphBuilder, 'build', async (builder, [outputs], proceed) => {
      const graph = await (dump ? buildWith(builder, outputs, { dump }) : proceed());
      this.#nodes.set(graph, this.#nodes.get(builder));
      return graph;
    });
    wrap(MLContext, 'dispatch', (context, [graph, inputs, outputs], proceed) => {
      this.#dispatches?.push({ context, graph, inputs: { ...inputs }, outputs: { ...outputs } });
      return proceed();
    });
  }

  async #dispatchesOf(run) {
    const dispatches = [];
    this.#dispatches = dispatches;
    await run();
    this.#dispatches = undefined;
    return dispatches;
  }

  /** The graphs that one run dispatches. */
  async graphsOf(run) {
    return (await this.#dispatchesOf(run)).map(({ graph }) => ({ nodes: this.#nodes.get(graph), ...describe(graph) }));
  }

  /** The steps of one run, each with its time. */
  async stepsOf(run, runs) {
    const steps = [];
    for (const { context, graph, inputs, outputs } of await this.#dispatchesOf(run)) {
      steps.push(...(await profile(context, graph, inputs, outputs, { runs })).steps);
    }
    return steps;
  }
}
