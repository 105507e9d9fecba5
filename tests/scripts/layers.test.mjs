import assert from 'node:assert/strict';
import { test } from 'node:test';
import { layerViolations } from '../../scripts/lib/layers.mjs';

test('an include that points the wrong way is reported with its line', () => {
  const source = ['<vector>', '"simd/vec.h"', '"graph/graph.h"', '<nlohmann/json.hpp>']
    .map((name) => `#include ${name}`)
    .join('\n');
  assert.deepEqual(layerViolations('src/kernels/gemm/gemm.cpp', source), [
    'src/kernels/gemm/gemm.cpp:3: kernels may not include graph',
    'src/kernels/gemm/gemm.cpp:4: kernels may not include nlohmann',
  ]);
  assert.deepEqual(layerViolations('bindings/plan.cpp', source), []);
});

test('a folder that is no layer is reported', () => {
  assert.match(layerViolations('src/util/misc.h', '')[0], /util is not one of the layers/);
});
