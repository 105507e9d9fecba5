// Each fast path, against float64 on seeded random shapes.
import { test } from 'node:test';
import { FAMILIES } from './families.mjs';
import { ORDINARY, RECTIFIED, seldomFinite } from './layers.mjs';
import { assertReaches, check } from './run.mjs';
import { Sketch, seeds } from './sketch.mjs';

/** Whether padding counts as a zero that an infinite weight meets is not specified, so those layers have none. */
const NOT_FINITE = [
  { ...ORDINARY, inputs: seldomFinite },
  { ...ORDINARY, inputs: seldomFinite },
  { ...ORDINARY, weights: seldomFinite, unpadded: true },
];

for (const [name, family] of Object.entries(FAMILIES)) {
  const checkFamily = async (seed, kindsFor) => {
    const g = new Sketch(`${name} ${seed}`);
    const outputs = family.draw(g, kindsFor(g));
    assertReaches(family.step, g, outputs, await check(g, outputs));
  };

  test(`${name} agree with float64`, async () => {
    for (const seed of seeds(family.seeds)) await checkFamily(seed, (g) => g.pick([ORDINARY, RECTIFIED]));
  });

  if (family.isAlwaysFinite) continue;
  test(`${name} take NaN and infinities only to the outputs that depend on them`, async () => {
    for (const seed of seeds(family.seeds / 2)) await checkFamily(`not finite ${seed}`, (g) => g.pick(NOT_FINITE));
  });
}
