import fs from 'node:fs';
import path from 'node:path';
import { bundle } from './build.mjs';
import { inRoot } from './project.mjs';

/** Assembles the demo from the built package, as static files that any web server can host. Gives their folder. */
export async function buildDemoSite() {
  const site = inRoot('build/demo');
  const copies = {
    'web/demo/index.html': 'index.html',
    'web/demo/style.css': 'style.css',
    dist: 'webnn-wasm',
    data: 'data',
  };
  fs.rmSync(site, { recursive: true, force: true });
  for (const [from, to] of Object.entries(copies)) fs.cpSync(inRoot(from), path.join(site, to), { recursive: true });
  await bundle('web/demo/main.ts', path.join(site, 'main.js'), {
    external: ['webnn-wasm'],
    define: { SAMPLE_FILES: JSON.stringify(fs.readdirSync(inRoot('data'))) },
  });
  return site;
}
