// The rule that C++ includes point one way.

/**
 * For each layer, the others that it may include.
 * @type {Record<string, string[]>}
 */
const MAY_INCLUDE = {
  base: [],
  simd: ['base'],
  parallel: ['base'],
  kernels: ['base', 'simd'],
  graph: ['base'],
  ops: ['base', 'graph'],
  passes: ['base', 'graph', 'ops'],
  runtime: ['base', 'simd', 'parallel', 'kernels', 'graph', 'ops', 'passes'],
  bindings: ['base', 'simd', 'parallel', 'kernels', 'graph', 'ops', 'passes', 'runtime', 'nlohmann'],
};

/**
 * A message for each include in a C++ file that breaks the rule.
 * @param {string} file a path from the project's root
 * @param {string} source
 */
export function layerViolations(file, source) {
  const [layer] = file.replace(/^src\//, '').split('/');
  if (!(layer in MAY_INCLUDE)) return [`${file}: ${layer} is not one of the layers in scripts/lib/layers.mjs`];
  const allowed = [layer, ...MAY_INCLUDE[layer]];
  return source.split('\n').flatMap((line, index) => {
    const included = /^\s*#\s*include\s*(?:"|<(?=nlohmann))([^/"]+)/.exec(line)?.[1];
    return included && !allowed.includes(included)
      ? [`${file}:${index + 1}: ${layer} may not include ${included}`]
      : [];
  });
}
