// Small graphs and assertions that the tests of the interface share.
import assert from 'node:assert/strict';
import { MLGraphBuilder, ml } from '../support/product.mjs';

export const floats = (...shape) => ({ dataType: 'float32', shape });

export const typeError = (message = /./) => ({ name: 'TypeError', message });

/** Matches a DOMException by name, in `assert.throws` and `assert.rejects`. */
export const domException = (name) => (error) => {
  assert.ok(error instanceof DOMException, `${error} is not a DOMException`);
  assert.equal(error.name, name);
  return true;
};

export const invalidState = domException('InvalidStateError');

export const detach = (buffer) => structuredClone(buffer, { transfer: [buffer] });

export async function open() {
  const context = await ml.createContext();
  return { context, builder: new MLGraphBuilder(context) };
}

export const tensorFor = (context, { dataType, shape }) =>
  context.createTensor({ dataType, shape, readable: true, writable: true });

export const read = async (context, tensor, Kind = Float32Array) => [...new Kind(await context.readTensor(tensor))];

/** Builds `y = compute(builder, x)`, with a tensor for each end, in a new context unless one is given. */
export async function unary(compute, descriptor = floats(2), given = undefined) {
  const context = given ?? (await ml.createContext());
  const builder = new MLGraphBuilder(context);
  const output = compute(builder, builder.input('x', descriptor));
  const graph = await builder.build({ y: output });
  const [x, y] = await Promise.all([tensorFor(context, descriptor), tensorFor(context, output)]);
  return { context, graph, x, y, dispatch: () => context.dispatch(graph, { x }, { y }) };
}

export const negate = (builder, x) => builder.neg(x);

export const increment = (builder, x) => builder.add(x, builder.constant(x.dataType, 1));

/** The values of an operand that depends on constants alone. */
export async function evaluate(compute, Kind = Float32Array) {
  const { context, builder } = await open();
  const y = compute(builder, (...values) => builder.constant(floats(values.length), Float32Array.from(values)));
  const graph = await builder.build({ y });
  const tensor = await tensorFor(context, y);
  context.dispatch(graph, {}, { y: tensor });
  return read(context, tensor, Kind);
}

/** A graph that takes several slices of time: `x` times itself, `products` times over. */
export const lengthy = (size = 256, products = 24, context = undefined) =>
  unary(
    (builder, x) => Array.from({ length: products }).reduce((product) => builder.matmul(product, x), x),
    floats(size, size),
    context,
  );

export function identityMatrix(size) {
  const matrix = new Float32Array(size * size);
  for (let row = 0; row < size; row++) matrix[row * (size + 1)] = 1;
  return matrix;
}
