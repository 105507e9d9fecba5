// Casts between float16 and float32: every float16, and the floats on both sides of every tie.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadOps } from '../support/product.mjs';

const ops = await loadOps();

const INFINITY = 0x7c00;
const SIGN = 0x8000;

/** The value of a float16 without a sign. The bits of ∞ give 2¹⁶, where the next number would be. */
const magnitudeOf = (bits) => (bits < 1024 ? bits * 2 ** -24 : (1024 + (bits % 1024)) * 2 ** ((bits >> 10) - 25));

function toHalves(floats) {
  const { data } = ops.cast({ data: floats, shape: [floats.length] }, 'float16');
  return new Uint16Array(data.buffer, data.byteOffset, data.length);
}

test('every float16 widens exactly', () => {
  const all = new Uint16Array(65536).map((_, bits) => bits);
  const { data } = ops.cast({ data: all, shape: [all.length], dataType: 'float16' }, 'float32');
  for (const bits of all) {
    const size = bits % SIGN;
    const magnitude = size < INFINITY ? magnitudeOf(size) : size === INFINITY ? Infinity : NaN;
    assert.equal(data[bits], bits < SIGN ? magnitude : -magnitude);
  }
});

test('a float32 narrows to the nearest float16, and a tie to the even one', () => {
  const cases = [2 ** 16, 1e10, 3.4e38, Infinity].map((x) => [x, INFINITY]);
  cases.push([1e-40, 0], [1e-20, 0]);
  for (let bits = 0; bits < INFINITY; bits++) {
    const tie = (magnitudeOf(bits) + magnitudeOf(bits + 1)) / 2;
    const unit = 2 ** (Math.floor(Math.log2(tie)) - 23);
    cases.push([magnitudeOf(bits), bits], [tie - unit, bits], [tie, bits + (bits % 2)], [tie + unit, bits + 1]);
  }
  for (const [factor, sign] of [
    [1, 0],
    [-1, SIGN],
  ]) {
    const halves = toHalves(Float32Array.from(cases, ([x]) => factor * x));
    for (const [index, [x, bits]] of cases.entries()) assert.equal(halves[index], sign | bits, `${factor * x}`);
  }
});

test('a NaN stays one, whatever its payload', () => {
  const payloads = Uint32Array.of(0x7f800001, 0x7fc00000, 0x7fffffff, 0xff800001, 0xffffffff);
  for (const bits of toHalves(new Float32Array(payloads.buffer))) assert.ok(bits % SIGN > INFINITY);
});
