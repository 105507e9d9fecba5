// Turns a row of the table into calls, and checks the package against the row's reference.
import assert from 'node:assert/strict';
import { replay } from '../../build/replay.js';
import { describeCall, graphOfCall, withOutputs } from '../support/call.mjs';
import { engines, throughWebNN } from '../support/engines.mjs';
import { ml } from '../support/product.mjs';
import { Draw } from './draw.mjs';
import { Plain } from './plain.mjs';
import { OPERATORS } from './table/index.mjs';
import { exact } from './table/tolerances.mjs';

/** Tests draw the same calls on every run. To explore, set WEBNN_SEED. */
const SEED = process.env.WEBNN_SEED ?? '';

const { input, constant, output, preferredInputLayout, maxTensorByteLength, ...byOperator } = (
  await ml.createContext()
).opSupportLimits();

export const limits = byOperator;

/** A random call of an operator, with what it should give. `flat` has the arguments and the options together. */
export function drawCall(name, size, seed) {
  const call = OPERATORS[name].draw(new Draw(`${name} ${size} ${seed}${SEED}`, limits[name], size));
  const { options, ...positional } = call;
  const flat = { ...positional, ...options };
  return { name, call, flat, outputs: [OPERATORS[name].reference(flat)].flat() };
}

/** Runs a call on inputs through both APIs, then with constants, which the compiler packs or folds. */
export async function checkCall({ name, call, flat, outputs }) {
  const graph = withOutputs(
    graphOfCall(name, call, (value) => value instanceof Plain && value.toListing()),
    outputs.length,
  );
  const testCase = {
    ...graph,
    expected: new Map(outputs.map((tensor, index) => [graph.outputs[index], tensor.toListing()])),
    tolerance: (OPERATORS[name].tolerance ?? exact)(outputs, flat),
  };
  const faults = (await replay(testCase, engines)).faults;

  for (const firstConstant of graph.inputs.size > 1 ? [1, 0] : [0]) {
    const inputs = new Map(
      [...graph.inputs].map(([key, tensor], index) => [key, { ...tensor, constant: index >= firstConstant }]),
    );
    const outcome = await replay({ ...testCase, inputs }, [throughWebNN]);
    faults.push(...outcome.faults.map((fault) => `with constants from operand ${firstConstant} on, ${fault}`));
  }
  assert.ok(faults.length === 0, [describeCall(graph), ...faults].join('\n'));
}
