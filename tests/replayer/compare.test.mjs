// The comparison that every other test relies on.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compare, store } from '../../build/replay.js';

const listing = (dataType, values, shape = [values.length]) => ({ dataType, shape, values });
const tensor = (...description) => store(listing(...description));
const EXACT = { metric: 'ULP', value: 0 };

const DISTANCES = [
  ['float32', 1, 1 + 2 ** -23, 1],
  ['float32', -(2 ** -149), 2 ** -148, 3],
  ['float32', 0, -0, 0],
  ['float32', Number.NaN, Number.NaN, 0],
  ['float32', Number.NaN, Infinity, Infinity],
  ['float32', 1, Number.NaN, Infinity],
  ['float16', -1, -1 - 2 ** -9, 2],
  ['int64', 2n ** 62n, 2n ** 62n + 1n, 1],
  ['uint32', 0, 2 ** 32 - 1, 2 ** 32 - 1],
  ['int4', -8, 7, 15],
  ['uint4', 8, 7, 1],
];

for (const [dataType, a, b, distance] of DISTANCES) {
  test(`in ${dataType}, ${a} and ${b} are ${distance} ULP apart`, () => {
    const { worst, fault } = compare(tensor(dataType, [b, a]), listing(dataType, [b, b]), EXACT);
    assert.equal(worst, distance);
    assert.equal(fault === undefined, distance === 0);
  });
}

test('the sign of zero counts when the case says so', () => {
  assert.match(compare(tensor('float32', [-0]), listing('float32', [0]), EXACT, true).fault, /is -0, expected 0/);
});

test('an absolute tolerance measures values', () => {
  const { fault } = compare(tensor('float16', [1.25, 3, 2.5]), listing('float16', [1, 2, 2]), {
    metric: 'ATOL',
    value: 0.25,
  });
  assert.equal(fault, 'at index 1 is 3, expected 2: 1 apart, 0.25 allowed (2 of 3 elements wrong)');
});

test('another shape or type is a fault', () => {
  assert.equal(
    compare(tensor('int32', [1], []), listing('uint32', [1]), EXACT).fault,
    'is int32 [], expected uint32 [1]',
  );
});

test('an expected integer does not wrap', () => {
  assert.equal(compare(tensor('uint8', [0]), listing('uint8', [256]), EXACT).worst, 256);
  assert.equal(compare(tensor('uint4', [15]), listing('uint4', [16]), EXACT).worst, 1);
});

test('4-bit values are packed low nibble first', () => {
  assert.deepEqual(tensor('int4', [1, -1, 2]).data, Uint8Array.of(0xf1, 0x02));
});
