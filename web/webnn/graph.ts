// MLGraph, and running one on the timeline.

import { type Descriptor, sameShape, showDescriptor } from '../core/descriptor.js';
import type { Plan } from '../core/plan.js';
import type * as webnn from '../generated/webnn.js';
import { record, show } from '../idl/convert.js';
import { invalidState } from '../idl/errors.js';
import { illegalConstructor, PlatformInterface } from '../idl/interface.js';
import { type Tensor, toTensor } from './tensor.js';
import type { Task, Timeline } from './timeline.js';

/** A graph's inputs or its outputs, in the order that its plan binds them. */
export type Ports = readonly { readonly name: string; readonly descriptor: Descriptor }[];

const DEVICES = Object.freeze(['cpu']);

const toNamedTensors = record(toTensor);

function checkDistinct(inputs: Map<string, Tensor>, outputs: Map<string, Tensor>): void {
  const distinct = new Set<Tensor>();
  for (const tensor of inputs.values()) distinct.add(tensor);
  for (const tensor of outputs.values()) distinct.add(tensor);
  if (distinct.size < inputs.size + outputs.size) throw new TypeError('dispatch: a tensor is given more than once');
}

export class Graph {
  readonly timeline: Timeline;
  readonly plan: Plan;
  readonly #inputs: Ports;
  readonly #outputs: Ports;
  #isDestroyed = false;

  constructor(timeline: Timeline, plan: Plan, inputs: Ports, outputs: Ports) {
    this.timeline = timeline;
    this.plan = plan;
    this.#inputs = inputs;
    this.#outputs = outputs;
  }

  checkAlive(method: string): void {
    if (this.#isDestroyed || this.timeline.isLost) throw invalidState(`${method}: the graph is destroyed`);
  }

  /** Checks the arguments of a dispatch on `timeline`, and returns the addresses to bind. */
  addressesOf(timeline: Timeline, namedInputs: unknown, namedOutputs: unknown): number[] {
    const inputs = toNamedTensors(namedInputs, 'dispatch: inputs');
    const outputs = toNamedTensors(namedOutputs, 'dispatch: outputs');
    if (timeline !== this.timeline) throw new TypeError('dispatch: the graph belongs to another context');
    this.checkAlive('dispatch');
    checkDistinct(inputs, outputs);
    const addresses: number[] = [];
    this.#match(this.#inputs, inputs, 'input', addresses);
    this.#match(this.#outputs, outputs, 'output', addresses);
    return addresses;
  }

  #match(ports: Ports, tensors: Map<string, Tensor>, side: string, addresses: number[]): void {
    for (const { name, descriptor } of ports) {
      const tensor = tensors.get(name);
      if (!tensor) throw new TypeError(`dispatch: the ${side} ${show(name)} is missing`);
      tensor.checkUsableOn(this.timeline, 'dispatch');
      if (tensor.usage.constant) throw new TypeError(`dispatch: the ${side} ${show(name)} is a constant tensor`);
      if (tensor.dataType !== descriptor.dataType || !sameShape(tensor.shape, descriptor.shape)) {
        const shapes = `${showDescriptor(descriptor)}, not ${showDescriptor(tensor)}`;
        throw new TypeError(`dispatch: the ${side} ${show(name)} must be ${shapes}`);
      }
      addresses.push(tensor.block.address);
    }
    if (tensors.size > ports.length) {
      const known = new Set(ports.map(({ name }) => name));
      const extra = [...tensors.keys()].find((name) => !known.has(name));
      throw new TypeError(`dispatch: the graph has no ${side} ${show(extra)}`);
    }
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.timeline.retire(this.plan);
  }

  expose(): MLGraph {
    const graph = graphs.wrap(this);
    this.timeline.retireWith(graph, this.plan);
    return graph;
  }
}

export class Dispatch implements Task {
  readonly #graph: Graph;
  readonly #addresses: number[];
  #isBound = false;

  constructor(graph: Graph, addresses: number[]) {
    this.#graph = graph;
    this.#addresses = addresses;
  }

  advance(): boolean {
    const { plan } = this.#graph;
    if (!this.#isBound) plan.bind(this.#addresses);
    this.#isBound = true;
    return plan.run();
  }

  /** Workers may be writing to the tensors, and must stop before those are freed. */
  cancel(): void {
    this.#graph.timeline.free(this.#graph.plan);
  }
}

export class MLGraph implements webnn.MLGraph {
  constructor() {
    illegalConstructor();
  }

  get devices() {
    graphs.unwrap(this);
    return DEVICES;
  }

  destroy() {
    graphs.unwrap(this).destroy();
  }
}

export const graphs = new PlatformInterface<Graph, MLGraph>('MLGraph', MLGraph);
