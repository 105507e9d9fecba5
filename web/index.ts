// webnn-wasm: the WebNN API as exports, with no side effect.
import * as loader from './core/loader.js';
import type { Settings } from './core/settings.js';
import type * as webnn from './generated/webnn.js';
import * as builder from './webnn/builder.js';
import * as context from './webnn/context.js';
import * as graph from './webnn/graph.js';
import * as globals from './webnn/install.js';
import * as operand from './webnn/operand.js';
import * as tensor from './webnn/tensor.js';

export type { Settings } from './core/settings.js';
export type * from './generated/webnn.js';

/** What `navigator.ml` is in a browser with WebNN. Its contexts are always this package's. */
export const ml: webnn.ML = context.ml;

/** Sets how the engine loads. It comes before the first context or `loadOps()`. */
export const configure: (settings: Settings) => void = loader.configure;

/** Defines `navigator.ml` and WebNN's interfaces as globals. A browser's own WebNN stays in charge where it works. */
export const install: () => void = globals.install;

export type ML = webnn.ML;
export const ML: webnn.MLConstructor = context.ML;

export type MLContext = webnn.MLContext;
export const MLContext: webnn.MLContextConstructor = context.MLContext;

export type MLGraph = webnn.MLGraph;
export const MLGraph: webnn.MLGraphConstructor = graph.MLGraph;

export type MLGraphBuilder = webnn.MLGraphBuilder;
export const MLGraphBuilder = builder.MLGraphBuilder as unknown as webnn.MLGraphBuilderConstructor;

export type MLOperand = webnn.MLOperand;
export const MLOperand: webnn.MLOperandConstructor = operand.MLOperand;

export type MLTensor = webnn.MLTensor;
export const MLTensor: webnn.MLTensorConstructor = tensor.MLTensor;
