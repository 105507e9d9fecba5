// The direct API: the forms of its tensors, `out`, `alloc`, and bad input. The operators' values are tested elsewhere.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readModel } from '../../scripts/idl/model.mjs';
import { diagnostics, loadOps } from '../support/product.mjs';
import { Random } from '../support/random.mjs';
import { detach, domException, typeError } from './helpers.mjs';

const ops = await loadOps();

const ramp = (length, Kind = Float32Array) => Kind.from({ length }, (_, index) => (index % 1000) + 1);
const countOf = (shape) => shape.reduce((count, size) => count * size, 1);
const same = (actual, expected) => assert.deepEqual(Float32Array.from(actual), Float32Array.from(expected));

/** Sizes for each way that arrays travel: in scratch memory, as one box, and as several with a shorter last one. */
const LENGTHS = [1, 24, 3000, 16_384, 16_385, 50_001];

/** Arrays in each place that they can lie, at an offset that is odd in words. */
const PLACES = {
  ordinary: (length) => new Float32Array(length + 1).subarray(1),
  shared: (length) => new Float32Array(new SharedArrayBuffer(4 * length + 4), 4),
  allocated: (length) => ops.alloc(length + 1).subarray(1),
};

function placed(place, values) {
  const array = PLACES[place](values.length);
  array.set(values);
  return array;
}

test('every operator is there, and loadOps() gives the same object', async () => {
  for (const { name } of readModel().operators) assert.throws(() => ops[name](), typeError(new RegExp(`^${name}: `)));
  assert.equal(await loadOps(), ops);
});

test('a result is bare if every input is, and its rank is at most 1', () => {
  const x = Float32Array.of(1, -2);
  assert.deepEqual(ops.neg(x), Float32Array.of(-1, 2));
  assert.deepEqual(ops.reduceSum(x), Float32Array.of(-1));
  assert.deepEqual(ops.neg({ data: x, shape: [2] }), { data: Float32Array.of(-1, 2), shape: [2] });
  assert.deepEqual(ops.reshape(x, [2, 1]), { data: x, shape: [2, 1] });
  assert.deepEqual(ops.split(x, 2), [Float32Array.of(1), Float32Array.of(-2)]);
  assert.deepEqual(ops.concat([x, x], 0), Float32Array.of(1, -2, 1, -2));
  assert.deepEqual(ops.greater(x, Float32Array.of(0)), Uint8Array.of(1, 0));
  assert.deepEqual(ops.neg(BigInt64Array.of(2n ** 62n + 1n)), BigInt64Array.of(-(2n ** 62n) - 1n));
  assert.deepEqual(ops.tanh(new Float32Array(0)), new Float32Array(0));
});

test('dataType tells float16 bits and 4-bit data, in both directions', () => {
  const half = (bits) => ({ data: Uint16Array.of(bits), shape: [1], dataType: 'float16' });
  assert.deepEqual(ops.neg(half(0x3c00)), half(0xbc00));
  if (globalThis.Float16Array) {
    assert.deepEqual(ops.neg(Float16Array.of(1)), Float16Array.of(-1));
    assert.deepEqual(ops.neg(half(0x3c00), { out: new Float16Array(1) }).data, Float16Array.of(-1));
  }
  const scale = { data: Float32Array.of(2), shape: [] };
  const zeroPoint = { data: Uint8Array.of(0), shape: [], dataType: 'uint4' };
  const packed = ops.quantizeLinear(Float32Array.of(2, 4, 30, 6), scale, zeroPoint);
  assert.deepEqual(packed, { data: Uint8Array.of(0x21, 0x3f), shape: [4], dataType: 'uint4' });
  same(ops.dequantizeLinear(packed, scale, zeroPoint).data, [2, 4, 30, 6]);
});

test('out takes the form of the result, or its bare data', () => {
  const x = { data: Float32Array.of(1, 2), shape: [2, 1] };
  const out = new Float32Array(2);
  assert.equal(ops.neg(x.data, { out }), out);
  assert.equal(ops.neg(x, { out }).data, out);
  assert.equal(ops.neg(x, { out: { data: out, shape: [2, 1] } }).data, out);
  const halves = [out.subarray(1), out.subarray(0, 1)];
  assert.equal(ops.split(x, 2, { out: halves })[1].data, halves[1]);
  same(out, [2, 1]);
});

test('options that differ in any way are not confused, nor is a list that is changed later', () => {
  const x = Float32Array.of(-1);
  for (const alpha of [0.5, 2, 0, -0, 0.5]) same(ops.leakyRelu(x, { alpha }), [-alpha]);
  const matrix = { data: Float32Array.of(1, 2, 3, 4), shape: [2, 2] };
  const options = { axes: [0] };
  same(ops.reduceSum(matrix, options).data, [4, 6]);
  options.axes[0] = 1;
  ops.reduceSum(matrix, options).shape.push(9);
  assert.deepEqual(ops.reduceSum(matrix, options), { data: Float32Array.of(3, 7), shape: [2] });
  same(ops.gemm(matrix, matrix, { c: Float32Array.of(100) }).data, [107, 110, 115, 122]);
  same(ops.gemm(matrix, matrix).data, [7, 10, 15, 22]);
});

test('arrays of any length work from any place to any place', () => {
  for (const length of LENGTHS) {
    const values = ramp(length);
    for (const from of Object.keys(PLACES)) {
      for (const to of Object.keys(PLACES)) {
        const x = placed(from, values);
        same(
          ops.neg(x, { out: PLACES[to](length) }),
          values.map((value) => -value),
        );
        same(ops.reverse(x, { out: PLACES[to](length) }), values.toReversed());
        same(x, values);
      }
    }
  }
});

test('out may be an input, or overlap one either way', () => {
  for (const length of LENGTHS) {
    for (const place of Object.keys(PLACES)) {
      for (const [from, to] of [
        [0, 0],
        [0, 3],
        [3, 0],
      ]) {
        const values = ramp(length + 3).subarray(from, from + length);
        const overlapping = (call) => {
          const whole = placed(place, ramp(length + 3));
          return call(whole.subarray(from, from + length), { out: whole.subarray(to, to + length) });
        };
        same(
          overlapping(ops.neg),
          values.map((value) => -value),
        );
        same(overlapping(ops.reverse), values.toReversed());
        same(
          overlapping((x, options) => ops.mul(x, x.subarray(-1), options)),
          values.map((value) => value * values.at(-1)),
        );
      }
    }
  }
});

test('out may overlap an input of another element size', () => {
  for (const length of LENGTHS) {
    for (const out of [new Float32Array(length), ops.alloc(length)]) {
      const bytes = new Uint8Array(out.buffer, out.byteOffset, length);
      bytes.set(ramp(length, Uint8Array));
      same(ops.cast(bytes, 'float32', { out }), ramp(length, Uint8Array));
    }
  }
});

test('broadcasts are right when they are streamed in boxes', () => {
  const random = new Random('boxes');
  const shapes = [
    [3, 19_000],
    [19_000, 3],
    [9, 7, 11, 13, 5],
    [2, 1, 3, 16_400],
    [37, 2, 500],
    [1, 20_000, 1],
  ];
  for (const shape of shapes.flatMap((each) => [each, each, each])) {
    const operands = [shape, shape.map((size) => (random.chance() ? 1 : size)).slice(random.integer(0, shape.length))];
    const [a, b] = random.shuffled(operands).map((own) => ({
      data: placed(random.pick(Object.keys(PLACES)), ramp(countOf(own))),
      shape: own,
    }));
    const [wideA, wideB] = [a, b].map((operand) => ops.expand(operand, shape).data);
    assert.deepEqual(ops.sub(a, b), { data: wideA.map((value, index) => value - wideB[index]), shape });
  }
});

test('bad input throws a TypeError that names the cause, and writes nothing', () => {
  const x = ramp(6);
  const out = new Float32Array(6).fill(7);
  const gone = ramp(6);
  detach(gone.buffer);
  const freed = ops.alloc(6);
  ops.free(freed);
  const refused = [
    [() => ops.neg([1, 2], { out }), /^neg: input must be a typed array.*Array/],
    [() => ops.neg(new Float64Array(6), { out }), /Float64Array/],
    [() => ops.neg(new Uint16Array(6), { out }), /dataType: 'float16'/],
    [() => ops.tanh(new Int32Array(6), { out }), /^tanh: .*int32/],
    [() => ops.neg({ data: x }, { out }), /shape is required/],
    [() => ops.neg({ data: x, shape: [6], dataType: 'int32' }, { out }), /int32, which a Float32Array cannot hold/],
    [() => ops.neg({ data: x, shape: [2, 4] }, { out }), /input has 6 elements, but float32 \[2, 4\] takes 8/],
    [() => ops.neg({ data: x, shape: [6, 0] }, { out }), /^neg: input: /],
    [() => ops.neg({ data: gone, shape: [6] }, { out }), /has 0 elements/],
    [() => ops.prelu(x, ramp(4), { out, label: 'gate' }), /^\[gate\] prelu: .*\[6\].*\[4\]/],
    [() => ops.neg(ramp(5), { out }), /out has 6 elements, but float32 \[5\] takes 5/],
    [() => ops.neg(ramp(6, Int32Array), { out }), /cannot hold the int32 result/],
    [() => ops.neg(x, { out: { data: out, shape: [2, 3] } }), /out has the shape \[2, 3\]/],
    [() => ops.neg(x, { out: [0, 0] }), /out must be a typed array/],
    [() => ops.split(ramp(12), 2, { out: [out] }), /1 arrays, for 2 results/],
    [() => ops.split(ramp(12), 2, { out: [out, ramp(5)] }), /has 5 elements/],
    [() => ops.reduceSum(new Float32Array(0)), /empty/],
    [() => ops.neg(freed, { out }), /already freed/],
    [() => ops.neg(x, { out: freed }), /already freed/],
    [() => ops.free(freed), /already freed/],
    [() => ops.free(x), /an array that alloc\(\) returned/],
    [() => ops.free(ops.alloc(2).subarray(0)), /an array that alloc\(\) returned/],
    [() => ops.alloc(-1), /count/],
    [() => ops.alloc(1, 'float64'), /dataType/],
  ];
  for (const [call, message] of refused) assert.throws(call, typeError(message));
  assert.throws(() => ops.alloc(2 ** 40), domException('UnknownError'));
  same(out, new Array(6).fill(7));
  same(ops.neg(x, { out }), [-1, -2, -3, -4, -5, -6]);
});

test('a getter may call an operator, or detach an input', () => {
  const x = ramp(4);
  const withAlpha = (get) => Object.defineProperty({}, 'alpha', { get });
  same(
    ops.linear(
      x,
      withAlpha(() => ops.linear(Float32Array.of(5, 5, 5, 5))[0]),
    ),
    [5, 10, 15, 20],
  );
  assert.throws(
    () =>
      ops.linear(
        x,
        withAlpha(() => detach(x.buffer).byteLength),
      ),
    typeError(/has 0 elements/),
  );
});

test('an allocated array starts as zeros, and outlasts the growth of memory', async () => {
  const used = ops.alloc(5000).fill(9);
  ops.free(used);
  const x = ops.alloc(5000);
  same(x, new Float32Array(5000));
  x.fill(2);
  const { memoryBytes, heapBytes } = await diagnostics.runtimeInfo();
  const large = ops.alloc(Math.min(memoryBytes - heapBytes, 64 << 20) + (1 << 20), 'uint8');
  same(ops.neg(x, { out: x }), new Float32Array(5000).fill(-2));
  for (const array of [large, x]) ops.free(array);
  assert.deepEqual([ops.alloc(3, 'int4').length, ops.alloc(0).length], [2, 0]);
});

test('the memory kept for repeated calls is bounded', async () => {
  const heapAfter = async (first, last) => {
    for (let alpha = first; alpha < last; alpha++) same(ops.linear(Float32Array.of(1), { alpha }), [alpha]);
    return (await diagnostics.runtimeInfo()).heapBytes;
  };
  const full = await heapAfter(0, 300);
  assert.ok((await heapAfter(300, 900)) <= full + 16384);
});
