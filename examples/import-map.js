// Resolves the packages' names for pages that have no bundler.
document.currentScript.after(
  Object.assign(document.createElement('script'), {
    type: 'importmap',
    textContent: JSON.stringify({
      imports: {
        'webnn-wasm': '/node_modules/webnn-wasm/dist/index.js',
        'webnn-wasm/diagnostics': '/node_modules/webnn-wasm/dist/diagnostics.js',
        'webnn-wasm/polyfill': '/node_modules/webnn-wasm/dist/polyfill.js',
        '@huggingface/transformers': '/node_modules/@huggingface/transformers/dist/transformers.min.js',
        '@litertjs/core': '/node_modules/@litertjs/core/dist/index.js',
        '@litertjs/wasm-utils': '/node_modules/@litertjs/wasm-utils/dist/index.js',
        'onnxruntime-web/wasm': '/node_modules/onnxruntime-web/dist/ort.wasm.min.mjs',
        'onnxruntime-web/webgpu': '/node_modules/onnxruntime-web/dist/ort.webgpu.min.mjs',
      },
    }),
  }),
);
