// The most arithmetic that one core does in WebAssembly SIMD: a loop of independent multiply-adds that touches no memory.
import binaryen from 'binaryen';

/** Enough to hide the latency, and few enough to stay in registers. */
const ACCUMULATORS = 13;
const FLOPS_PER_TURN = ACCUMULATORS * 4 * 2;

function sourceFor(simd) {
  const each = (text) => Array.from({ length: ACCUMULATORS }, (_, i) => text(`$sum${i}`, i)).join('\n');
  const multiplyAdd = (sum) =>
    simd === 'relaxed'
      ? `(f32x4.relaxed_madd (local.get $x) (local.get $x) (local.get ${sum}))`
      : `(f32x4.add (f32x4.mul (local.get ${sum}) (local.get $x)) (local.get $x))`;
  return `(module (func (export "spin") (param $turns i32) (param $seed f32) (result f32) (local $x v128)
    ${each((sum) => `(local ${sum} v128)`)}
    (local.set $x (f32x4.splat (local.get $seed)))
    ${each((sum, i) => `(local.set ${sum} (f32x4.splat (f32.const ${i})))`)}
    (loop $again
      ${each((sum) => `(local.set ${sum} ${multiplyAdd(sum)})`)}
      (br_if $again (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
    ${each((sum) => `(local.set $x (f32x4.add (local.get $x) (local.get ${sum})))`)}
    (f32x4.extract_lane 0 (local.get $x))))`;
}

/** A function that does a given number of floating-point operations at the peak rate of a SIMD build. */
export async function loadPeak(simd) {
  const module = binaryen.parseText(sourceFor(simd));
  module.setFeatures(binaryen.Features.SIMD128 | binaryen.Features.RelaxedSIMD);
  const { instance } = await WebAssembly.instantiate(module.emitBinary());
  return (flops) => instance.exports.spin(Math.ceil(flops / FLOPS_PER_TURN), 0.5);
}
