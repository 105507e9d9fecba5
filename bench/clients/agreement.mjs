// Whether our outputs agree with the framework's own. Outputs are lists of Float32Array.
import assert from 'node:assert/strict';

function differences(actual, expected) {
  assert.equal(actual.length, expected.length, 'the lengths of an output differ');
  return expected.map((value, index) => actual[index] - value);
}

const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

function distance(outputs, reference) {
  const squares = (values) => values.reduce((sum, value) => sum + value * value, 0);
  return Math.hypot(...reference.map((expected, index) => Math.sqrt(squares(differences(outputs[index], expected)))));
}

/**
 * For a float32 model: the largest difference in any output, over that output's largest value. For another, given the
 * float32 model's outputs: our Euclidean distance from those, over the framework's own.
 */
export function agreement(ours, own, float32) {
  if (float32) {
    const ratio = distance(ours, float32) / distance(own, float32);
    return { holds: ratio <= 1.25, text: `${ratio.toFixed(2)}x as far` };
  }
  const error = largest(own.map((expected, index) => largest(differences(ours[index], expected)) / largest(expected)));
  return { holds: error <= 1e-4, text: error.toExponential(1) };
}
