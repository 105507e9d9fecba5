// The shape of the interfaces, and the conversion of arguments, as WebIDL defines them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readModel } from '../../scripts/idl/model.mjs';
import { install, MLGraphBuilder, ml, webnn } from '../support/product.mjs';
import { evaluate, floats, invalidState, negate, open, tensorFor, typeError, unary } from './helpers.mjs';

const { interfaces, operators } = readModel();

for (const [name, members] of interfaces) {
  test(`${name} has the members of its WebIDL, and no others`, async () => {
    const { prototype } = webnn[name];
    assert.equal(webnn[name].name, name);
    assert.equal(prototype[Symbol.toStringTag], name);
    assert.throws(() => new webnn[name](), TypeError);

    const named = members.filter((member) => member.type !== 'constructor');
    assert.deepEqual(new Set(Object.keys(prototype)), new Set(named.map((member) => member.name)));
    for (const member of named) {
      const { value, get, set, writable, configurable } = Object.getOwnPropertyDescriptor(prototype, member.name);
      assert.ok(configurable);
      if (member.type === 'operation') {
        const overloads = named.filter((other) => other.name === member.name);
        const length = Math.min(...overloads.map((overload) => overload.arguments.filter((a) => !a.optional).length));
        assert.deepEqual([value.name, value.length, writable], [member.name, length, true]);
      } else {
        assert.deepEqual([get.name, set], [`get ${member.name}`, undefined]);
      }
      const callOnImpostor = () => (value ?? get).call(Object.create(prototype));
      if (member.idlType.generic === 'Promise') await assert.rejects(callOnImpostor(), TypeError);
      else assert.throws(callOnImpostor, TypeError);
    }
  });
}

test('each of the 95 operators needs its arguments, and has limits', async () => {
  const { context, builder } = await open();
  assert.equal(operators.length, 95);
  const limits = context.opSupportLimits();
  for (const { name } of operators) {
    assert.throws(() => builder[name](), typeError(new RegExp(`^${name}: needs`)));
    assert.ok(limits[name], name);
  }
  assert.notEqual(context.opSupportLimits().input, limits.input);
  assert.equal(limits.maxTensorByteLength, 2 ** 31 - 1);
});

test('install() defines the globals, once', () => {
  assert.equal(globalThis.MLGraphBuilder, undefined);
  install();
  install();
  assert.equal(navigator.ml, ml);
  for (const name of interfaces.keys()) {
    const expected = { value: webnn[name], writable: true, enumerable: false, configurable: true };
    assert.deepEqual(Object.getOwnPropertyDescriptor(globalThis, name), expected);
  }
  assert.equal({} instanceof GPUDevice, false);
  assert.match(navigator.userAgent, /^Node\.js/);
});

test('objects have no properties of their own, and take those of a client', async () => {
  const { context, graph, x } = await unary(negate);
  for (const object of [ml, context, graph, x]) assert.deepEqual(Reflect.ownKeys(object), []);
  x.owner = 'client';
  assert.equal(x.owner, 'client');
  assert.deepEqual(graph.devices, ['cpu']);
  assert.equal(x.shape, x.shape);
  assert.ok(Object.isFrozen(x.shape));
});

test('a builder can be subclassed', async () => {
  class Layers extends MLGraphBuilder {
    double = (x) => this.add(x, x);
  }
  const layers = new Layers(await ml.createContext());
  assert.deepEqual(layers.double(layers.input('x', floats(3))).shape, [3]);
});

test('a context is on the CPU, whatever it is asked for', async () => {
  for (const options of [undefined, null, { accelerated: true }, { deviceType: 'xpu' }, new (class GPUDevice {})()]) {
    assert.equal((await ml.createContext(options)).accelerated, false);
  }
  await assert.rejects(ml.createContext({ powerPreference: 'auto' }), typeError(/powerPreference.*"auto"/));
  await assert.rejects(ml.createContext(1), TypeError);

  const { context } = await open();
  await assert.rejects(context.createExportableTensor(floats(1), {}), { name: 'NotSupportedError' });
  const tensor = await tensorFor(context, floats(1));
  assert.throws(() => context.exportToGPU(tensor), TypeError);
});

test('numbers, lists and enumerations are converted', async () => {
  const { builder } = await open();
  const shape = new Set(['2', 3.9, { valueOf: () => 4 }]);
  const x = builder.input(7, { dataType: { toString: () => 'float32' }, shape });
  assert.deepEqual(x.shape, [2, 3, 4]);
  assert.deepEqual(builder.transpose(x, { permutation: Int32Array.of(2, 0, 1) }).shape, [4, 2, 3]);
  assert.deepEqual(builder.tile(x, [2 ** 32 + 2, 1, 1]).shape, [4, 3, 4]);
  assert.equal(builder.split(x, '2').length, 2);
  assert.equal(builder.split(x, [1, 3], { axis: 2 }).length, 2);
  assert.deepEqual(builder.relu(x, null).shape, [2, 3, 4]);

  for (const axis of [-1, 2 ** 32, Number.NaN, 1n, Symbol(), 'x']) {
    assert.throws(() => builder.softmax(x, axis), typeError(/^softmax: axis must be/));
  }
  assert.throws(() => builder.elu(x, { alpha: Number.POSITIVE_INFINITY }), typeError(/^elu: alpha .*Infinity/));
  assert.throws(() => builder.resample2d(x, { scales: [1e39, 1] }), typeError(/scales must be a finite/));
  assert.throws(() => builder.reshape(x, '24'), typeError(/newShape must be a list/));
  assert.throws(() => builder.relu(x, 'fast'), typeError(/options must be an object/));
  assert.throws(() => builder.relu({ ...x }), typeError(/input must be an MLOperand/));
  assert.throws(() => builder.input('y', { shape: [1] }), typeError(/dataType is required/));
});

test('an endless list is refused', async () => {
  const { builder } = await open();
  const shape = { [Symbol.iterator]: () => ({ next: () => ({ value: 1 }) }) };
  assert.throws(() => builder.input('x', { dataType: 'float32', shape }), typeError(/more than 65536/));
});

test('options are read once each, the label first and then by name', async () => {
  const { builder } = await open();
  const x = builder.input('x', floats(2, 2));
  const names = [];
  builder.gemm(x, x, new Proxy({}, { get: (_, name) => void names.push(name) }));
  assert.deepEqual(names, ['label', 'aTranspose', 'alpha', 'bTranspose', 'beta', 'c']);
});

test('conversions come before the checks of state, and those before the rules of the operator', async () => {
  const { builder } = await open();
  const x = builder.input('x', floats(2));
  await builder.build({ y: builder.neg(x) });
  assert.throws(() => builder.softmax(x, -1), TypeError);
  assert.throws(() => builder.softmax(x, 5), invalidState);
});

test('a message starts with the label, its control characters spelled out', async () => {
  const { builder } = await open();
  const [a, b] = [builder.input('a', floats(2)), builder.input('b', floats(3))];
  const foreign = (await open()).builder.input('a', floats(2));
  assert.throws(() => builder.add(a, b), typeError(/^add: .*\[2\].*\[3\]/));
  assert.throws(() => builder.add(a, b, { label: 'né "1"' }), typeError(/^\[né "1"\] add: /));
  assert.throws(() => builder.add(a, b, { label: 'a\u202eb' }), typeError(/^\[a\\u202eb\] /));
  assert.throws(() => builder.add(a, foreign, { label: 'sum' }), typeError(/^\[sum\] add: b belongs to another/));
});

test('an MLNumber is cast to the data type, exactly', async () => {
  const scalar = (dataType, value, Kind) => evaluate((b) => b.identity(b.constant(dataType, value)), Kind);
  assert.deepEqual(await scalar('float32', -0), [-0]);
  assert.deepEqual(await scalar('float32', Number.NaN), [Number.NaN]);
  assert.deepEqual(await scalar('float32', 3n), [3]);
  assert.deepEqual(await scalar('float16', 1.5, Uint16Array), [0x3e00]);
  assert.deepEqual(await scalar('int32', 3.9, Int32Array), [3]);
  assert.deepEqual(await scalar('int8', -1e300, Int8Array), [-128]);
  assert.deepEqual(await scalar('uint32', 2 ** 33, Uint32Array), [2 ** 32 - 1]);
  assert.deepEqual(await scalar('int64', 2n ** 62n + 1n, BigInt64Array), [2n ** 62n + 1n]);
  assert.deepEqual(await scalar('int64', Object(-(10n ** 400n)), BigInt64Array), [-(2n ** 63n)]);
  assert.deepEqual(await scalar('uint64', 2n ** 64n - 1n, BigUint64Array), [2n ** 64n - 1n]);
});
