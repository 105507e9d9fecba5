// Runs a case's graph through WebNN or through the direct API. The caller supplies the implementation, so the types
// here say only what the replayer needs of one.
import type { Graph } from './case.js';
import { type DataType, type Descriptor, store, type Tensor, viewAs } from './tensor.js';

export interface Engine {
  name: string;
  run(graph: Graph, outputs: readonly string[]): Promise<Map<string, Tensor>>;
}

interface Destroyable {
  destroy(): void;
}

interface Context {
  createTensor(descriptor: Descriptor & { readable?: boolean; writable?: boolean }): Promise<Destroyable>;
  writeTensor(tensor: Destroyable, data: ArrayBufferView): void;
  dispatch(graph: Destroyable, inputs: Record<string, Destroyable>, outputs: Record<string, Destroyable>): void;
  readTensor(tensor: Destroyable): Promise<ArrayBuffer>;
}

interface Builder {
  input(name: string, descriptor: Descriptor): Descriptor;
  constant(descriptor: Descriptor, data: ArrayBufferView): Descriptor;
  build(outputs: Record<string, Descriptor>): Promise<Destroyable>;
}

/** The entry point `webnn-wasm`, or a browser's globals. */
export interface WebNN {
  ml: { createContext(): Promise<Context> };
  MLGraphBuilder: new (context: Context) => Builder;
}

/** An argument, with what `find` gives in place of each operand's name. */
export function withOperands<T>(argument: unknown, find: (name: string) => T | undefined): unknown {
  if (typeof argument === 'string') return find(argument) ?? argument;
  if (Array.isArray(argument)) return argument.map((item) => withOperands(item, find));
  if (typeof argument !== 'object' || argument === null) return argument;
  const members = Object.entries(argument);
  return Object.fromEntries(members.map(([key, value]) => [key, key === 'label' ? value : withOperands(value, find)]));
}

/** Calls the graph's operators as methods of `target`, and gives the outputs. `operands` starts as the inputs. */
function callOperators<T>(target: object, graph: Graph, operands: Map<string, T>, outputs: readonly string[]) {
  for (const operator of graph.operators) {
    const method: unknown = Reflect.get(target, operator.name);
    if (typeof method !== 'function') throw new Error(`there is no operator "${operator.name}"`);
    const results: T[] = [
      method.apply(
        target,
        withOperands(operator.args, (name) => operands.get(name)),
      ),
    ].flat();
    if (results.length < operator.outputs.length) {
      throw new Error(`${operator.name} gave ${results.length} outputs, but the case names ${operator.outputs.length}`);
    }
    for (const [index, name] of operator.outputs.entries()) operands.set(name, results[index] as T);
  }
  return outputs.map((name): [string, T] => {
    const operand = operands.get(name);
    if (!operand) throw new Error(`no operator gives the output "${name}"`);
    return [name, operand];
  });
}

/** The inputs and intermediate results that these outputs depend on: dispatch() takes no other inputs. */
function namesReached(graph: Graph, outputs: readonly string[]): Set<string> {
  const reached = new Set(outputs);
  for (const operator of [...graph.operators].reverse()) {
    if (operator.outputs.some((name) => reached.has(name))) withOperands(operator.args, (name) => reached.add(name));
  }
  return reached;
}

/** Builds a graph, with a tensor for each output, and one for each input that holds its data. */
export async function buildGraph(webnn: WebNN, context: Context, graph: Graph, outputNames: readonly string[]) {
  const builder = new webnn.MLGraphBuilder(context);
  const operands = new Map<string, Descriptor>();
  for (const [name, input] of graph.inputs) {
    const descriptor = { dataType: input.dataType, shape: input.shape };
    operands.set(
      name,
      input.constant ? builder.constant(descriptor, store(input).data) : builder.input(name, descriptor),
    );
  }
  const results = callOperators(builder, graph, operands, outputNames);
  const built = await builder.build(Object.fromEntries(results));

  const reached = namesReached(graph, outputNames);
  const inputs: Record<string, Destroyable> = Object.create(null);
  for (const [name, input] of graph.inputs) {
    if (input.constant || !reached.has(name)) continue;
    inputs[name] = await context.createTensor({ dataType: input.dataType, shape: input.shape, writable: true });
    context.writeTensor(inputs[name], store(input).data);
  }
  const outputs: Record<string, Destroyable> = Object.create(null);
  for (const [name, { dataType, shape }] of results) {
    outputs[name] = await context.createTensor({ dataType, shape, readable: true });
  }
  const destroy = () => {
    for (const object of [built, ...Object.values(inputs), ...Object.values(outputs)]) object.destroy();
  };
  return { graph: built, inputs, outputs, descriptors: new Map(results), destroy };
}

export async function webnnEngine(webnn: WebNN): Promise<Engine> {
  const context = await webnn.ml.createContext();
  return {
    name: 'WebNN',
    async run(graph, outputNames) {
      const built = await buildGraph(webnn, context, graph, outputNames);
      try {
        context.dispatch(built.graph, built.inputs, built.outputs);
        const results = new Map<string, Tensor>();
        for (const [name, { dataType, shape }] of built.descriptors) {
          const buffer = await context.readTensor(built.outputs[name] as Destroyable);
          results.set(name, { dataType, shape, data: viewAs(dataType, buffer) });
        }
        return results;
      } finally {
        built.destroy();
      }
    },
  };
}

interface DirectTensor {
  data: ArrayBufferView;
  shape: readonly number[];
  dataType?: DataType;
}

/** A result of the direct API, which leaves out a data type that its array implies, such as BigInt64Array's int64. */
export function storedResult({ data, shape, dataType: stated }: DirectTensor): Tensor {
  const dataType = stated ?? (data.constructor.name.replace(/^Big|Array$/g, '').toLowerCase() as DataType);
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return { dataType, shape, data: viewAs(dataType, bytes.slice().buffer) };
}

/** @param ops what `loadOps()` gives */
export function directEngine(ops: object): Engine {
  return {
    name: 'the direct API',
    async run(graph, outputNames) {
      const operands = new Map<string, DirectTensor>([...graph.inputs].map(([name, input]) => [name, store(input)]));
      const results = callOperators(ops, graph, operands, outputNames);
      return new Map(results.map(([name, result]) => [name, storedResult(result)]));
    },
  };
}
