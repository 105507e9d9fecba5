// Finds, fetches and compiles a .wasm file, with errors that say what to do.
import { notSupported } from '../idl/errors.js';
import { node } from './host.js';
import type { Simd } from './settings.js';

const WASM_MAGIC = '\0asm';
const SERVE_THE_FILES =
  'Serve the .wasm files of node_modules/webnn-wasm/dist, and name their folder with configure({ wasmUrl }).';
const ALLOW_COMPILING =
  "The engine needs WebAssembly SIMD, threads and exceptions, and a Content-Security-Policy must allow 'wasm-unsafe-eval'.";

export const unsupported = (message: string) => notSupported(`webnn-wasm: ${message}`);

/** The URL is relative under some bundlers, such as those of Next.js. */
function besideScript(simd: Simd): string {
  // Bundlers find the files by these very expressions.
  const { href } =
    simd === 'plain'
      ? new URL('./webnn-plain.wasm', import.meta.url)
      : new URL('./webnn-relaxed.wasm', import.meta.url);
  // Before version 8, Vite's dev server moves a package's scripts to its cache, and leaves the other files behind.
  return href.replace('/node_modules/.vite/deps/', '/node_modules/webnn-wasm/dist/');
}

function inFolder(simd: Simd, folder: string): string {
  const file = `${folder.replace(/[^/]$/, '$&/')}webnn-${simd}.wasm`;
  const hasScheme = /^\w{2,}:/.test(file);
  return node && !hasScheme ? node.getBuiltinModule('url').pathToFileURL(file).href : file;
}

async function compileBytes(bytes: Uint8Array<ArrayBuffer>): Promise<WebAssembly.Module> {
  const start = String.fromCharCode(...bytes.subarray(0, 64));
  if (!start.startsWith(WASM_MAGIC)) throw new Error(`it is ${start.includes('<') ? 'HTML, ' : ''}not WebAssembly`);
  return WebAssembly.compile(bytes);
}

async function compileAt(url: URL): Promise<WebAssembly.Module> {
  if (node && url.protocol === 'file:') {
    const path = node.getBuiltinModule('url').fileURLToPath(url.href);
    return compileBytes(await node.getBuiltinModule('fs/promises').readFile(path));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  // Streaming compiles during the download, and lets the browser cache the code, but needs the exact type.
  if (response.headers.get('Content-Type') === 'application/wasm') return WebAssembly.compileStreaming(response);
  return compileBytes(new Uint8Array(await response.arrayBuffer()));
}

export async function compileWasm(simd: Simd, folder: string | undefined): Promise<WebAssembly.Module> {
  let url: URL | undefined;
  try {
    const place = folder === undefined ? besideScript(simd) : inFolder(simd, folder);
    url = new URL(place, globalThis.document?.baseURI ?? globalThis.location?.href);
    return await compileAt(url);
  } catch (error) {
    const cure = error instanceof WebAssembly.CompileError ? `${ALLOW_COMPILING} ${SERVE_THE_FILES}` : SERVE_THE_FILES;
    throw unsupported(`Cannot load ${url ?? `webnn-${simd}.wasm`}: ${(error as Error).message}. ${cure}`);
  }
}
