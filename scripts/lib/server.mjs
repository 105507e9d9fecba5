// A static file server on loopback, for the demo and the browser tests.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** The headers that make a page cross-origin isolated, which threads need. */
export const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/**
 * @typedef {object} Site
 * @property {Record<string, string | Uint8Array>} [files] contents, by exact path
 * @property {Record<string, string>} [folders] folders, by a path that ends in a slash; the first match serves
 * @property {Record<string, string>} [headers] for every response
 * @property {number} [port] by default, any free one
 */

/**
 * @param {Site} site
 * @param {string} name a URL's path, in which no ".." is left
 */
function contentOf({ files = {}, folders = {} }, name) {
  if (name in files) return files[name];
  const prefix = Object.keys(folders).find((start) => name.startsWith(start));
  const file = prefix && path.join(folders[prefix], name.slice(prefix.length));
  return file && fs.existsSync(file) && fs.statSync(file).isFile() ? fs.readFileSync(file) : undefined;
}

/** @param {Site} site */
export async function serve(site) {
  const server = http.createServer((request, response) => {
    const name = new URL(`http://localhost${request.url}`).pathname.replace(/\/$/, '/index.html');
    const content = contentOf(site, name);
    response.writeHead(content === undefined ? 404 : 200, {
      'Content-Type': CONTENT_TYPES[path.extname(name)] ?? 'application/octet-stream',
      'Cache-Control': 'no-store',
      ...site.headers,
    });
    response.end(content);
  });
  await once(server.listen(site.port ?? 0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}
