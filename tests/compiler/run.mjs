// Compiles and runs a sketch, and compares what comes out.
import assert from 'node:assert/strict';
import { buildGraph, compare, store, viewAs } from '../../build/replay.js';
import { summed } from '../operators/table/tolerances.mjs';
import { diagnostics, MLGraphBuilder } from '../support/product.mjs';
import { context as sharedContext } from './sketch.mjs';

export const OPTIMISATIONS = await diagnostics.optimisations();

/** @param outputs values of the sketch; one may be there twice */
export async function compile(sketch, outputs, { disable = [], context = sharedContext } = {}) {
  class Builder extends MLGraphBuilder {
    build(operands) {
      return diagnostics.buildWith(this, operands, { disable });
    }
  }
  const names = outputs.map(({ name }) => name);
  const built = await buildGraph({ MLGraphBuilder: Builder }, context, sketch, names);
  const description = diagnostics.describe(built.graph);
  const dispatch = () => context.dispatch(built.graph, built.inputs, built.outputs);
  const read = async ({ name, dataType, shape }) => ({
    dataType,
    shape,
    data: viewAs(dataType, await context.readTensor(built.outputs[name])),
  });
  return {
    ...description,
    steps: description.steps.map(({ name }) => name),
    destroy: built.destroy,
    dispatch,
    run() {
      dispatch();
      return Promise.all(outputs.map(read));
    },
    /** Gives each input new data of the same kind: its elements, back to front. */
    reverseInputs() {
      for (const [name, tensor] of Object.entries(built.inputs)) {
        const listing = sketch.inputs.get(name);
        context.writeTensor(tensor, store({ ...listing, values: listing.values.toReversed() }).data);
      }
    },
  };
}

/** What `use` makes of the compiled sketch, which is destroyed afterwards. */
export async function withCompiled(sketch, outputs, options, use) {
  const compiled = await compile(sketch, outputs, options);
  try {
    return await use(compiled);
  } finally {
    compiled.destroy();
  }
}

/**
 * Floats must be within 2e-5 of the largest, and the same where they are not finite. Integers must be the same.
 * @param expected a listing for each result
 */
export function assertClose(results, expected, explain) {
  for (const [index, result] of results.entries()) {
    const { fault } = compare(result, expected[index], summed([expected[index]]));
    if (fault) assert.fail(`output ${index} ${fault}\n${explain()}`);
  }
}

export const explanation = (sketch, outputs, { steps }) =>
  `${sketch}\noutputs: ${outputs.map(({ name }) => name)}\nsteps: ${steps.join('; ')}`;

/** Checks a sketch against the references, and gives what it was compiled to. */
export function check(sketch, outputs, options) {
  const expected = outputs.map(({ reference }) => reference.toListing());
  return withCompiled(sketch, outputs, options, async (compiled) => {
    assertClose(await compiled.run(), expected, () => explanation(sketch, outputs, compiled));
    return compiled;
  });
}

export function assertReaches(step, sketch, outputs, compiled) {
  if (compiled.steps.some((name) => step.test(name))) return;
  assert.fail(`no step matches ${step}\n${explanation(sketch, outputs, compiled)}`);
}
