// Loads each framework for one of two back ends: 'wasm', its own, or 'webnn'.

export async function loadOnnxRuntime({ backend, threads }) {
  // Only the larger build has WebNN. The smaller is the faster on the CPU, as it is not made suspendable.
  const ort = await import(backend === 'webnn' ? 'onnxruntime-web/webgpu' : 'onnxruntime-web/wasm');
  ort.env.wasm.numThreads = threads;
  return ort;
}

export async function loadTransformers({ threads }) {
  const transformers = await import('@huggingface/transformers');
  Object.assign(transformers.env, { allowLocalModels: true, allowRemoteModels: false, useBrowserCache: false });
  Object.assign(transformers.env.backends.onnx.wasm, {
    numThreads: threads,
    wasmPaths: '/node_modules/@huggingface/transformers/node_modules/onnxruntime-web/dist/',
  });
  return transformers;
}

export async function loadLiteRt({ backend, threads }) {
  const litert = await import('@litertjs/core');
  const folder = '/node_modules/@litertjs/core/wasm/';
  const options = backend === 'webnn' ? { jspi: true } : { threads: threads > 1 };
  // Where its workers find their script.
  if (options.threads) globalThis.Module = { mainScriptUrlOrBlob: `${folder}litert_wasm_threaded_internal.js` };
  await litert.loadLiteRt(folder, options);
  return litert;
}
