import proto from 'onnx-proto';

const { FLOAT } = proto.onnx.TensorProto.DataType;

/** An ONNX file for y = relu(x · W), where x is [rows, width] and column j of W holds j − 1 throughout. */
export function denseModel(width, rows = { dimValue: 1 }) {
  const port = (name) => ({
    name,
    type: { tensorType: { elemType: FLOAT, shape: { dim: [rows, { dimValue: width }] } } },
  });
  const weights = Float32Array.from({ length: width ** 2 }, (_, index) => (index % width) - 1);
  const graph = {
    name: 'dense',
    input: [port('x')],
    output: [port('y')],
    initializer: [{ name: 'W', dataType: FLOAT, dims: [width, width], rawData: new Uint8Array(weights.buffer) }],
    node: [
      { opType: 'MatMul', input: ['x', 'W'], output: ['product'] },
      { opType: 'Relu', input: ['product'], output: ['y'] },
    ],
  };
  return proto.onnx.ModelProto.encode({ irVersion: 10, opsetImport: [{ version: 21 }], graph }).finish();
}
