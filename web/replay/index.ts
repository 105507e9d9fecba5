// The replayer: it reads case files and checks an implementation against them, in Node, a window or a worker.
// It is no part of the npm package. The build bundles it into build/replay.js.
export * from './case.js';
export * from './compare.js';
export * from './engines.js';
export * as functions from './functions.js';
export { CaseFileError } from './json.js';
export * from './loops.js';
export * from './read.js';
export * from './replay.js';
export * from './speed.js';
export * from './tensor.js';
