// What a programmer would write without this package. Each operator has a loop of its own, because one loop shared
// by all could not inline its function, and would make JavaScript look slower than it is.
import { elu, erf, gelu, hardSigmoid, hardSwish, leakyRelu, sigmoid, softplus, softsign } from './functions.js';

type Loop = (x: Float32Array, y: Float32Array | Float64Array, alpha: number, beta: number) => void;

export const LOOPS = {
  tanh(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = Math.tanh(x[i]);
  },
  leakyRelu(x, y, alpha) {
    for (let i = 0; i < x.length; i++) y[i] = leakyRelu(x[i], alpha);
  },
  /** With one slope, alpha, for all elements. */
  prelu(x, y, alpha) {
    for (let i = 0; i < x.length; i++) y[i] = leakyRelu(x[i], alpha);
  },
  hardSwish(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = hardSwish(x[i]);
  },
  neg(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = -x[i];
  },
  gelu(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = gelu(x[i]);
  },
  elu(x, y, alpha) {
    for (let i = 0; i < x.length; i++) y[i] = elu(x[i], alpha);
  },
  sigmoid(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = sigmoid(x[i]);
  },
  hardSigmoid(x, y, alpha, beta) {
    for (let i = 0; i < x.length; i++) y[i] = hardSigmoid(x[i], alpha, beta);
  },
  softplus(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = softplus(x[i]);
  },
  softsign(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = softsign(x[i]);
  },
  erf(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = erf(x[i]);
  },
  exp(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = Math.exp(x[i]);
  },
  sin(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = Math.sin(x[i]);
  },
} satisfies Record<string, Loop>;

export type LoopName = keyof typeof LOOPS;
