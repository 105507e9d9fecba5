// The smallest useful model, tanh of 24 floats, in each peer's format.
import { Builder } from 'flatbuffers';
import proto from 'onnx-proto';

const LENGTH = 24;
const TFLITE_TANH = 28;
const TFLITE_VERSION = 3;

export function tanhOnnx() {
  const tensor = (name) => ({ name, type: { tensorType: { elemType: 1, shape: { dim: [{ dimValue: LENGTH }] } } } });
  const node = { opType: 'Tanh', input: ['x'], output: ['y'] };
  const graph = { name: 'tanh', node: [node], input: [tensor('x')], output: [tensor('y')] };
  return proto.onnx.ModelProto.encode({ irVersion: 10, opsetImport: [{ version: 21 }], graph }).finish();
}

/** Tables list their fields by their places in TFLite's schema.fbs. */
export function tanhTflite() {
  const builder = new Builder();
  const vector = (items, add) => {
    builder.startVector(4, items.length, 4);
    for (const item of items.toReversed()) add.call(builder, item);
    return builder.endVector();
  };
  const integers = (...items) => vector(items, builder.addInt32);
  const tables = (...items) => vector(items, builder.addOffset);
  const table = (offsets, numbers = {}) => {
    builder.startObject(5);
    for (const [place, offset] of Object.entries(offsets)) builder.addFieldOffset(Number(place), offset, 0);
    for (const [place, number] of Object.entries(numbers)) builder.addFieldInt32(Number(place), number, 0);
    return builder.endObject();
  };

  const tensors = ['x', 'y'].map((name) => table({ 0: integers(LENGTH), 3: builder.createString(name) }));
  const operator = table({ 1: integers(0), 2: integers(1) });
  const subgraph = table({ 0: tables(...tensors), 1: integers(0), 2: integers(1), 3: tables(operator) });
  const code = table({}, { 0: TFLITE_TANH, 3: TFLITE_TANH });
  builder.finish(table({ 1: tables(code), 2: tables(subgraph), 4: tables(table({})) }, { 0: TFLITE_VERSION }), 'TFL3');
  return builder.asUint8Array();
}
