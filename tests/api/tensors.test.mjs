// MLTensor, and the checks of writeTensor, dispatch and readTensor.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import vm from 'node:vm';
import { detach, floats, invalidState, negate, open, read, tensorFor, typeError, unary } from './helpers.mjs';

test('a tensor tells its descriptor, and can be used only as that says', async () => {
  const { context } = await open();
  const tensor = await context.createTensor({ dataType: 'int8', shape: [2, 1], usage: 3 });
  const { dataType, shape, readable, writable, constant } = tensor;
  assert.deepEqual([dataType, shape, readable, writable, constant], ['int8', [2, 1], false, false, false]);
  assert.throws(() => context.writeTensor(tensor, new Int8Array(2)), typeError(/writable: true/));
  await assert.rejects(context.readTensor(tensor), typeError(/readable: true/));
  for (const bad of [[0], [2 ** 29], new Array(9).fill(1)]) {
    await assert.rejects(context.createTensor(floats(...bad)), typeError(/^createTensor: /));
  }
});

test('data comes and goes in any buffer that fits', async () => {
  const { context } = await open();
  const tensor = await tensorFor(context, { dataType: 'int32', shape: [2] });
  const makers = [
    () => new ArrayBuffer(8),
    () => new SharedArrayBuffer(8),
    () => new Int32Array(new ArrayBuffer(20), 4, 2),
    () => new Uint8Array(new SharedArrayBuffer(20), 3, 8),
    () => new Int8Array(8),
    () => vm.runInNewContext('new Int32Array(2)'),
    () => vm.runInNewContext('new ArrayBuffer(8)'),
  ];
  const bytes = (of) => (ArrayBuffer.isView(of) ? new Uint8Array(of.buffer, of.byteOffset, 8) : new Uint8Array(of));
  for (const [index, make] of makers.entries()) {
    const [source, target] = [make(), make()];
    bytes(source).set([index, 1, 2, 3, 4, 5, 6, 255]);
    context.writeTensor(tensor, source);
    assert.equal(await context.readTensor(tensor, target), undefined);
    assert.deepEqual([...bytes(target)], [index, 1, 2, 3, 4, 5, 6, 255]);
  }
});

test('a large array is copied right from any offset, and its neighbours are left alone', async () => {
  const { context } = await open();
  for (const length of [1024, 40_001, (4 << 20) + 3]) {
    const tensor = await tensorFor(context, { dataType: 'uint8', shape: [length] });
    const pattern = Uint8Array.from({ length }, (_, index) => index % 251);
    for (const [offset, Storage] of [
      [1, ArrayBuffer],
      [4, ArrayBuffer],
      [5, SharedArrayBuffer],
    ]) {
      const [source, target] = [new Storage(length + 8), new Storage(length + 8)];
      new Uint8Array(source).set(pattern, offset);
      context.writeTensor(tensor, new Uint8Array(source, offset, length));
      await context.readTensor(tensor, new Uint8Array(target, offset, length));
      assert.ok(Buffer.from(target).equals(Buffer.from(source)));
    }
    assert.ok(Buffer.from(await context.readTensor(tensor)).equals(pattern));
  }
});

test('a buffer that does not fit is refused, and the tensor keeps its data', async () => {
  const { context } = await open();
  const tensor = await tensorFor(context, { dataType: 'int32', shape: [2] });
  context.writeTensor(tensor, Int32Array.of(1, 2));
  const detached = new Int32Array(2);
  detach(detached.buffer);
  const refused = [
    [new Int32Array(3), /takes 8 bytes, but the buffer has 12/],
    [new ArrayBuffer(16), /has 16/],
    [new Uint32Array(2), /cannot hold int32/],
    [new DataView(new ArrayBuffer(8)), /cannot hold int32/],
    [new ArrayBuffer(8, { maxByteLength: 16 }), /resizable/],
    [detached, /detached/],
    [detached.buffer, /detached/],
    [{ byteLength: 8 }, /must be an ArrayBuffer/],
    [undefined, /must be an ArrayBuffer/],
  ];
  for (const [buffer, message] of refused) {
    assert.throws(() => context.writeTensor(tensor, buffer), typeError(message));
    await assert.rejects(context.readTensor(tensor, buffer), typeError(message));
  }
  assert.deepEqual(await read(context, tensor, Int32Array), [1, 2]);
});

test('float16 comes as bits or as a Float16Array, and 4-bit data packed', async () => {
  const half = await unary(negate, { dataType: 'float16', shape: [1] });
  for (const data of [Uint16Array.of(0x3c00), ...(globalThis.Float16Array ? [Float16Array.of(1)] : [])]) {
    half.context.writeTensor(half.x, data);
    half.dispatch();
    assert.deepEqual(await read(half.context, half.y, Uint16Array), [0xbc00]);
  }
  const dequantize = (b, x) => b.dequantizeLinear(x, b.constant('float32', 2), b.constant('int4', 0));
  const packed = await unary(dequantize, { dataType: 'int4', shape: [3] });
  packed.context.writeTensor(packed.x, Uint8Array.of(0xf1, 0x07));
  packed.dispatch();
  assert.deepEqual(await read(packed.context, packed.y), [2, -2, 14]);
});

test('dispatch names what is wrong with its tensors', async () => {
  const { context, graph, x, y } = await unary(negate);
  const other = await unary(negate);
  const [wide, whole, dead] = await Promise.all(
    [floats(1, 2), { dataType: 'int32', shape: [2] }, floats(2)].map((descriptor) => tensorFor(context, descriptor)),
  );
  dead.destroy();
  const refused = [
    [other.graph, { x }, { y }, /graph belongs to another context/],
    [graph, { x: other.x }, { y }, /tensor belongs to another context/],
    [graph, {}, { y }, /input "x" is missing/],
    [graph, { x }, { y, z: wide }, /no output "z"/],
    [graph, { x }, { y: x }, /more than once/],
    [graph, { x: wide }, { y }, /must be float32 \[2\], not float32 \[1, 2\]/],
    [graph, { x }, { y: whole }, /not int32/],
    [graph, { x: dead }, { y }, /destroyed/],
    [graph, { x: new Float32Array(2) }, { y }, /must be an MLTensor/],
    [graph, { x, [Symbol()]: y }, { y }, /Symbol/],
    [graph, null, { y }, /must be an object/],
  ];
  for (const [target, inputs, outputs, message] of refused) {
    assert.throws(() => context.dispatch(target, inputs, outputs), typeError(message));
  }
});

test('a destroyed tensor is a TypeError, and a destroyed graph or context an InvalidStateError', async () => {
  const { context, graph, x, y, dispatch } = await unary(negate);
  x.destroy();
  x.destroy();
  assert.throws(() => context.writeTensor(x, new Float32Array(2)), typeError(/destroyed/));
  await assert.rejects(context.readTensor(x), typeError(/destroyed/));
  await assert.rejects(context.readTensor(x, new Float32Array(2)), typeError(/destroyed/));
  graph.destroy();
  graph.destroy();
  assert.throws(dispatch, invalidState);

  context.destroy();
  context.destroy();
  assert.match((await context.lost).message, /destroy/);
  assert.equal(context.lost, context.lost);
  assert.throws(() => context.writeTensor(y, new Float32Array(2)), typeError(/destroyed/));
  await assert.rejects(context.readTensor(y), typeError(/destroyed/));
  await assert.rejects(context.createTensor(floats(1)), invalidState);
  await assert.rejects(context.createConstantTensor(floats(1), new Float32Array(1)), invalidState);
  y.destroy();
});

test('a new tensor is all zeros, though its memory was used before', async () => {
  const { context } = await open();
  for (const length of [3, 5000, 1_100_000]) {
    const used = await tensorFor(context, floats(length));
    context.writeTensor(used, new Float32Array(length).fill(7));
    used.destroy();
    const fresh = await tensorFor(context, floats(length));
    assert.ok(new Uint32Array(await context.readTensor(fresh)).every((bits) => bits === 0));
  }
});
