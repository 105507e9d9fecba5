// What the benchmark runs. A row names a function of page/workloads.mjs, with its settings and its model.
// isAside leaves a row out of the mean. isSplit says that the framework keeps some nodes, and `note` says why.
import { mediaPipe, miniLm, resNet, smolLm } from './models.mjs';

/** A row for each precision. The others are judged by their distance from the first, which is float32. */
function inPrecisions(precisions, modelIn, rowIn) {
  const rows = precisions.map((precision) => ({ ...rowIn(precision), model: () => modelIn(precision) }));
  return rows.map((row, index) => (index === 0 ? row : { ...row, float32: rows[0] }));
}

const MINILM_CAVEATS = {
  int8: {
    isSplit: true,
    note: 'int8: ONNX Runtime keeps a MatMulInteger of uint8 by int8 for itself, whatever WebNN supports.',
  },
  uint8: { isAside: true, note: 'uint8 is int8 with unsigned weights, which it hands over. It is outside the mean.' },
};

const miniLmRows = (client, workload) =>
  [12, 128].flatMap((length) =>
    inPrecisions(['float32', 'float16', 'int8', 'uint8', 'q4'], miniLm, (precision) => ({
      name: `${client}-minilm-${precision}-${length}`,
      workload,
      settings: { length, precision },
      ...MINILM_CAVEATS[precision],
    })),
  );

const decoderRow = (cacheSize) => ({
  name: `ort-smollm2-q4-${cacheSize}`,
  workload: 'onnxDecoder',
  settings: { cacheSize },
  model: smolLm,
});

const liteRtRow = (name, file) => ({ name: `litert-${name}`, workload: 'liteRtImage', model: () => mediaPipe(file) });

export const ROWS = [
  ...miniLmRows('ort', 'onnxEncoder'),
  ...miniLmRows('transformers', 'transformersEncoder'),
  ...inPrecisions(['float32', 'int8'], resNet, (precision) => ({
    name: `ort-resnet18-${precision}`,
    workload: 'onnxClassifier',
  })),
  liteRtRow('selfie', 'selfie_segmentation/selfie_segmentation'),
  liteRtRow('face', 'face_detection/face_detection_short_range'),
  decoderRow(128),
  {
    ...decoderRow(4096),
    isAside: true,
    note: 'The cache of 4096 is outside the mean: the wasm back end spends its time copying it, which flatters us.',
  },
];
