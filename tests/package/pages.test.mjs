// The installed files as they are, with no bundler, on every kind of page in Chromium.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { ISOLATED, needs } from '../support/browser.mjs';
import { host, outcomeOf, STRICT_POLICY, visit } from './browser.mjs';
import { computed, createProject, withUrls } from './project.mjs';

const { folder, dist } = await createProject();

const BLANK = { '/blank.html': '<!doctype html><link rel="icon" href="data:,">' };

const site = (headers, { base = '/dist', files = {} } = {}) => ({
  files: { ...BLANK, '/compute.js': withUrls(base), ...files },
  folders: { '/dist/': dist, '/': folder },
  headers,
});

const open = async (t, served, prepare) => visit(t, `${await host(t, served)}/blank.html`, prepare);
const computeOn = (page) => page.evaluate(async () => (await import('/compute.js')).compute());

describe('the engine loads', needs('Chromium'), () => {
  const PAGES = [
    ['on a page that is not isolated', {}, 1],
    ['on an isolated page', ISOLATED, 2],
    ['under a strict policy', { ...ISOLATED, ...STRICT_POLICY }, 2],
    ['where a policy forbids workers', { ...ISOLATED, 'Content-Security-Policy': "worker-src 'none'" }, 1],
  ];
  for (const [name, headers, threads] of PAGES) {
    test(name, async (t) => {
      assert.deepEqual(await outcomeOf(await visit(t, await host(t, site(headers)))), computed(threads));
    });
  }

  test('from another origin', async (t) => {
    const base = await host(t, { folders: { '/': dist }, headers: { 'Access-Control-Allow-Origin': '*' } });
    assert.deepEqual(await computeOn(await open(t, site(ISOLATED, { base }))), computed(2));
  });

  test("from the cache of an older Vite's dev server, which holds no .wasm file", async (t) => {
    const base = '/node_modules/.vite/deps';
    const scripts = fs.readdirSync(dist).filter((name) => name.endsWith('.js'));
    const files = Object.fromEntries(scripts.map((name) => [`${base}/${name}`, fs.readFileSync(`${dist}/${name}`)]));
    assert.deepEqual(await computeOn(await open(t, site({}, { base, files }))), computed(1));
  });

  test('in a module worker', async (t) => {
    const files = {
      '/thread.js': "import { compute } from './compute.js'; compute().catch(String).then(postMessage);",
    };
    const page = await open(t, site({ ...ISOLATED, ...STRICT_POLICY }, { files }));
    const outcome = await page.evaluate(
      () =>
        new Promise((resolve) =>
          new Worker('/thread.js', { type: 'module' }).addEventListener('message', ({ data }) => resolve(data)),
        ),
    );
    assert.deepEqual(outcome, computed(2));
  });

  test('in a service worker', async (t) => {
    const service = `import { compute } from './compute.js';
      onmessage = (event) => event.waitUntil(compute().catch(String).then((outcome) => event.source.postMessage(outcome)));`;
    const page = await open(t, site(ISOLATED, { files: { '/service.js': service } }));
    const outcome = await page.evaluate(async () => {
      const { serviceWorker } = navigator;
      await serviceWorker.register('/service.js', { type: 'module' });
      (await serviceWorker.ready).active.postMessage(null);
      return new Promise((resolve) => Object.assign(serviceWorker, { onmessage: ({ data }) => resolve(data) }));
    });
    assert.deepEqual(outcome, computed(1));
  });

  test('from a server that gives .wasm the wrong type', async (t) => {
    const page = await open(t, site({}));
    await page.route('**/*.wasm', (route) =>
      route.fulfill({ path: `${dist}/webnn-plain.wasm`, contentType: 'text/plain' }),
    );
    assert.deepEqual(await computeOn(page), computed(1));
  });

  test('only at the first context, and its workers only for large work', async (t) => {
    const page = await open(t, site(ISOLATED));
    const fetched = [];
    page.on('request', (request) => fetched.push(...(request.url().match(/\w+\.wasm|worker\.js/) ?? [])));
    await page.evaluate(async () => void (await import('/compute.js')));
    assert.deepEqual(fetched, []);
    await page.evaluate(async () => {
      const [context] = await Promise.all([navigator.ml.createContext(), navigator.ml.createContext()]);
      const builder = new MLGraphBuilder(context);
      await builder.build({ y: builder.neg(builder.input('x', { dataType: 'float32', shape: [24] })) });
    });
    assert.deepEqual(fetched, ['relaxed.wasm']);
  });
});

describe('a failure to load names the URL and the cure', needs('Chromium'), () => {
  const FAILURES = [
    ['a missing file', (route) => route.fulfill({ status: 404 }), 'HTTP status 404'],
    [
      'HTML in its place',
      (route) => route.fulfill({ contentType: 'text/html', body: '<!doctype html>' }),
      'it is HTML',
    ],
    ['a file cut short', (route) => route.fulfill({ contentType: 'application/wasm', body: '\0asm\x01' }), 'compile'],
    ['a broken network', (route) => route.abort(), 'Failed to fetch'],
  ];
  for (const [name, answer, cause] of FAILURES) {
    test(`${name}, and a later try succeeds`, async (t) => {
      const page = await open(t, site({}));
      await page.route('**/*.wasm', answer, { times: 1 });
      const message = `NotSupportedError.*http://[\\d.:]+/dist/webnn-relaxed.wasm: .*${cause}.*configure\\({ wasmUrl }\\)`;
      await assert.rejects(computeOn(page), new RegExp(message));
      assert.deepEqual(await computeOn(page), computed(1));
    });
  }

  test('a policy that forbids WebAssembly', async (t) => {
    const page = await visit(t, await host(t, site({ 'Content-Security-Policy': "default-src 'self'" })));
    await assert.rejects(outcomeOf(page), /must allow 'wasm-unsafe-eval'/);
  });
});

describe("beside a browser's own WebNN", needs('Chromium'), () => {
  /** Its createContext rejects with the error named by `globalThis.refusal`, if there is one. */
  function mockWebnn() {
    class MLContext {}
    class MLGraphBuilder {
      constructor(context) {
        if (Object.getPrototypeOf(context) !== MLContext.prototype) throw new TypeError('not an MLContext');
        this.isNative = true;
      }
    }
    class ML {
      async createContext() {
        if (globalThis.refusal) throw new DOMException('refused', globalThis.refusal);
        return new MLContext();
      }
    }
    const ml = new ML();
    Object.defineProperty(Navigator.prototype, 'ml', { get: () => ml, configurable: true });
    Object.assign(globalThis, { ML, MLContext, MLGraphBuilder });
  }

  const probe = (page, refusal) =>
    page.evaluate(async (name) => {
      globalThis.refusal = name;
      await import('/dist/polyfill.js');
      const context = await navigator.ml.createContext();
      const builder = new MLGraphBuilder(context);
      return {
        isNative: builder.isNative === true,
        areInstances: context instanceof MLContext && builder instanceof MLGraphBuilder,
        fetchedWasm: performance.getEntriesByType('resource').some(({ name }) => name.endsWith('.wasm')),
      };
    }, refusal);

  test('it stays in charge where it works, and its other errors come through', async (t) => {
    const page = await open(t, site({}), mockWebnn);
    assert.deepEqual(await probe(page), { isNative: true, areInstances: true, fetchedWasm: false });
    await assert.rejects(probe(page, 'SecurityError'), /SecurityError/);
  });

  test('the polyfill serves where it has no back end', async (t) => {
    const page = await open(t, site({}), mockWebnn);
    await page.evaluate(() => Object.assign(globalThis, { refusal: 'NotSupportedError' }).refusal);
    assert.deepEqual(await computeOn(page), computed(1));
    assert.deepEqual(await probe(page, 'NotSupportedError'), {
      isNative: false,
      areInstances: true,
      fetchedWasm: true,
    });
    assert.equal((await probe(page)).isNative, true);
  });
});

test('the page draws during an endless loop of small dispatches', needs('Chromium'), async (t) => {
  const page = await open(t, site({}));
  const frames = await page.evaluate(async () => {
    await import('/dist/polyfill.js');
    const context = await navigator.ml.createContext();
    const builder = new MLGraphBuilder(context);
    const graph = await builder.build({ y: builder.neg(builder.constant('float32', 1)) });
    const y = await context.createTensor({ dataType: 'float32', shape: [], readable: true });
    let drawn = 0;
    const draw = () => requestAnimationFrame(() => draw(drawn++));
    for (draw(); drawn < 5; await context.readTensor(y)) context.dispatch(graph, {}, { y });
    return drawn;
  });
  assert.ok(frames >= 5);
});
