// Every operator against its plain reference, on seeded random shapes, options and data types.
import { test } from 'node:test';
import { checkCall, drawCall, limits } from './check.mjs';

/** From less than a vector to enough for several tiles and threads. */
const PLAN = [
  { size: 6, calls: 8 },
  { size: 100, calls: 24 },
  { size: 3000, calls: 8 },
  { size: 150_000, calls: 2 },
];

for (const name of Object.keys(limits)) {
  test(`${name} agrees with its reference`, async () => {
    for (const { size, calls } of PLAN) {
      for (let seed = 0; seed < calls; seed++) await checkCall(drawCall(name, size, seed));
    }
  });
}
