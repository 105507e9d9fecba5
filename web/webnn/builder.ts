// MLGraphBuilder. The rules of each operator are the core's; only those about objects and names are here.

import { Block } from '../core/block.js';
import type { Descriptor } from '../core/descriptor.js';
import { type CompileOptions, Draft, OPTIMISED, type Value } from '../core/draft.js';
import type { Plan } from '../core/plan.js';
import { MLOperandDataType, operators } from '../generated/tables.js';
import type * as webnn from '../generated/webnn.js';
import { isObject, numeric, record, show, usvString } from '../idl/convert.js';
import { invalidState } from '../idl/errors.js';
import { PlatformInterface, promising } from '../idl/interface.js';
import { Signature, type Values } from '../idl/signature.js';
import { type BufferSource, fitBuffer, toBufferSource } from './buffer-source.js';
import { toDescriptor, toTimeline } from './context.js';
import { Graph, type MLGraph, type Ports } from './graph.js';
import { type MLOperand, type Operand, operands } from './operand.js';
import { type Tensor, toTensor } from './tensor.js';
import type { Timeline } from './timeline.js';

const toNamedOperands = record(operands.unwrap);

class Builder {
  readonly #timeline: Timeline;
  readonly #inputs = new Map<string, Value>();
  readonly #constantTensors = new Map<Value, Tensor>();
  #draft: Draft | undefined;
  #hasBuilt = false;

  constructor(timeline: Timeline) {
    timeline.checkNotLost('MLGraphBuilder');
    this.#timeline = timeline;
  }

  /** The graph in the core, if the builder can still build. It is made late, as clients make many idle builders. */
  #open(method: string): Draft {
    this.#timeline.checkNotLost(method);
    if (this.#hasBuilt) throw invalidState(`${method}: the builder has already built its graph`);
    if (!this.#draft) {
      this.#draft = this.#timeline.own(new Draft(this.#timeline.core));
      this.#timeline.retireWith(this, this.#draft);
    }
    return this.#draft;
  }

  #expose(value: Value, sources: readonly Operand[] = []): MLOperand {
    return operands.wrap({ builder: this, value, sources });
  }

  input(name: string, descriptor: Descriptor): MLOperand {
    const draft = this.#open('input');
    if (name === '') throw new TypeError('input: the name is empty');
    if (this.#inputs.has(name)) throw new TypeError(`input: there is already an input named ${show(name)}`);
    const value = draft.addInput(descriptor, `input ${show(name)}: `);
    this.#inputs.set(name, value);
    return this.#expose(value);
  }

  constant(descriptor: Descriptor, buffer: BufferSource): MLOperand {
    const draft = this.#open('constant');
    const { core } = this.#timeline;
    const byteLength = core.measure(descriptor, 'constant');
    const source = fitBuffer(buffer, descriptor, byteLength, 'constant');
    const block = new Block(core, byteLength);
    try {
      block.write(source);
      return this.#expose(draft.addConstant(descriptor, block));
    } finally {
      block.free();
    }
  }

  scalar(dataType: webnn.MLOperandDataType, value: webnn.MLNumber): MLOperand {
    return this.#expose(this.#open('constant').addScalar(dataType, value));
  }

  constantTensor(tensor: Tensor): MLOperand {
    tensor.checkUsableOn(this.#timeline, 'constant');
    if (!tensor.usage.constant) throw new TypeError('constant: the tensor is not from createConstantTensor()');
    const value = this.#open('constant').addConstant(tensor, tensor.block);
    this.#constantTensors.set(value, tensor);
    return this.#expose(value);
  }

  operator(signature: Signature<Operand>, values: Values): MLOperand | MLOperand[] {
    const label = signature.labelOf(values);
    const draft = this.#open(label + signature.name);
    const request = signature.request(values, (operand, where) => this.#own(operand, label + where).id);
    const sources = signature.operands(values);
    const results = draft.addOperator(request, label).operands.map((value) => this.#expose(value, sources));
    return signature.returnsList ? results : results[0];
  }

  #own(operand: Operand, where: string): Value {
    if (operand.builder !== this) throw new TypeError(`${where} belongs to another builder`);
    return operand.value;
  }

  build(namedOutputs: unknown, options: CompileOptions): Promise<MLGraph> {
    const outputs = toNamedOperands(namedOutputs, 'build: outputs');
    const draft = this.#open('build');
    if (outputs.size === 0) throw new TypeError('build: there are no outputs');
    const ports = [...outputs].map(([name, operand]) => {
      if (name === '') throw new TypeError('build: the name of an output is empty');
      const where = `build: the output ${show(name)}`;
      const descriptor = this.#own(operand, where);
      if (operand.sources.length === 0)
        throw new TypeError(`${where} is an input or a constant; pass it through identity()`);
      return { name, descriptor };
    });
    this.#checkConstantTensors(outputs.values());
    this.#hasBuilt = true;
    return this.#timeline.perform(this.#compile(draft, ports, options));
  }

  #checkConstantTensors(outputs: Iterable<Operand>): void {
    if (this.#constantTensors.size === 0) return;
    const reached = new Set(outputs);
    for (const { value, sources } of reached) {
      if (this.#constantTensors.get(value)?.isDestroyed) throw new TypeError('build: a constant tensor is destroyed');
      for (const source of sources) reached.add(source);
    }
  }

  *#compile(draft: Draft, outputs: { name: string; descriptor: Value }[], options: CompileOptions) {
    const timeline = this.#timeline;
    let plan: Plan | undefined;
    try {
      const values = outputs.map(({ descriptor }) => descriptor);
      plan = timeline.own(draft.compile(values, options));
      do yield;
      while (!plan.prepare());
      return new Graph(timeline, plan, this.#inputPorts(plan), outputs).expose();
    } catch (error) {
      if (plan) timeline.free(plan);
      throw new DOMException(`build: ${(error as Error).message}`, 'OperationError');
    } finally {
      timeline.free(draft);
    }
  }

  #inputPorts(plan: Plan): Ports {
    const ports = new Map([...this.#inputs].map(([name, descriptor]) => [descriptor.id, { name, descriptor }]));
    return plan.inputs.map((id) => ports.get(id) as Ports[number]);
  }
}

export class MLGraphBuilder {
  constructor(context: unknown) {
    builders.wrap(new Builder(toTimeline(context, 'MLGraphBuilder: context')), this);
  }

  input(name: unknown, descriptor: unknown) {
    return builders.unwrap(this).input(usvString(name, 'input: name'), toDescriptor(descriptor, 'input: descriptor'));
  }

  /** WebIDL picks among the three overloads by the number of arguments, then by the type of the first. */
  constant(first: unknown, ...rest: unknown[]) {
    const builder = builders.unwrap(this);
    if (rest.length === 0) return builder.constantTensor(toTensor(first, 'constant: a lone argument'));
    if (isObject(first) || first === undefined || first === null) {
      return builder.constant(toDescriptor(first, 'constant: descriptor'), toBufferSource(rest[0], 'constant: buffer'));
    }
    return builder.scalar(MLOperandDataType(first, 'constant: dataType'), numeric(rest[0], 'constant: value'));
  }

  build(outputs: unknown) {
    return promising(() => builders.unwrap(this).build(outputs, OPTIMISED));
  }
}

export const builders = new PlatformInterface<Builder, MLGraphBuilder>('MLGraphBuilder', MLGraphBuilder);

for (const row of operators) {
  const signature = new Signature(row, operands.unwrap);
  builders.define(signature.name, signature.arity, (builder, args) =>
    builder.operator(signature, signature.convert(args)),
  );
}
