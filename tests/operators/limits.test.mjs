// All that opSupportLimits() advertises works: each operand, outputs too, at each data type and both ends of its ranks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkCall, drawCall, limits } from './check.mjs';
import { OPERATORS } from './table/index.mjs';

const MOST_DRAWS = 5000;

const claimsOf = (operands) =>
  Object.entries(operands).flatMap(([operand, { dataTypes, rankRange }]) =>
    [...dataTypes, `rank ${rankRange.min}`, `rank ${rankRange.max}`].map((claim) => `${operand}: ${claim}`),
  );

/** The claims that a call puts to the test. */
function claimsTestedBy({ name, flat, outputs }) {
  const numbered = Object.fromEntries(outputs.map((tensor, index) => [`output${index}`, tensor]));
  const tensors = { ...flat, ...numbered, output: outputs, outputs };
  return Object.keys(limits[name]).flatMap((operand) =>
    [tensors[operand] ?? []]
      .flat()
      .flatMap(({ dataType, shape }) => [`${operand}: ${dataType}`, `${operand}: rank ${shape.length}`]),
  );
}

test('the package advertises the 95 operators that have a reference', () => {
  assert.equal(Object.keys(OPERATORS).length, 95);
  assert.deepEqual(Object.keys(limits).sort(), Object.keys(OPERATORS).sort());
});

for (const [name, operands] of Object.entries(limits)) {
  test(`${name} works at every advertised type, and at its lowest and highest ranks`, async () => {
    const untested = new Set(claimsOf(operands));
    for (let seed = 0; seed < MOST_DRAWS && untested.size > 0; seed++) {
      const drawn = drawCall(name, 40, seed);
      if (claimsTestedBy(drawn).filter((claim) => untested.delete(claim)).length > 0) await checkCall(drawn);
    }
    assert.deepEqual([...untested], [], 'no valid call was found for these claims');
  });
}
