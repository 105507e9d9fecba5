// Defines WebNN's globals, or stands behind those of a browser that has its own.
import { coreCount, node } from '../core/host.js';
import type * as webnn from '../generated/webnn.js';
import { illegalConstructor, PlatformInterface } from '../idl/interface.js';
import { MLGraphBuilder } from './builder.js';
import { contexts, ML, MLContext, ml } from './context.js';
import { MLGraph } from './graph.js';
import { MLOperand } from './operand.js';
import { MLTensor } from './tensor.js';

const INTERFACES = { ML, MLContext, MLGraph, MLGraphBuilder, MLOperand, MLTensor };

const scope = globalThis as Record<string, unknown>;
let isInstalled = false;

function defineGlobal(name: string, value: unknown): void {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}

/** Node 20 has no navigator. This one has what later versions give, since libraries that see one will read it. */
function createNavigator(): object {
  const userAgent = `Node.js/${node?.versions.node.split('.')[0]}`;
  return { hardwareConcurrency: coreCount(), language: 'en-US', platform: node?.platform, userAgent };
}

function defineNavigatorMl(): void {
  const prototype = Object.getPrototypeOf(navigator);
  const attribute = {
    get ml() {
      if ((this as object) !== navigator) throw new TypeError('Illegal invocation');
      return ml;
    },
  };
  const owner = prototype === null || prototype === Object.prototype ? navigator : prototype;
  Object.defineProperties(owner, Object.getOwnPropertyDescriptors(attribute));
}

/** Has the browser's `createContext` fall back on ours where it has no back end. */
function backUpCreateContext(native: webnn.ML): void {
  const owner = Object.hasOwn(native, 'createContext') ? native : Object.getPrototypeOf(native);
  const original = native.createContext;
  Object.assign(owner, {
    createContext(...args: [object]) {
      return original.apply(this, args).catch((error) => {
        if (error?.name !== 'NotSupportedError') throw error;
        return ml.createContext(...args);
      });
    },
  });
}

/** Lets the browser's interfaces count our objects as instances, and its builder go by the context that it is given. */
function backUpInterfaces(): void {
  const isInstance = Function.prototype[Symbol.hasInstance];
  for (const [name, Ours] of Object.entries(INTERFACES)) {
    const Native = scope[name];
    if (typeof Native !== 'function') continue;
    Object.defineProperty(Native, Symbol.hasInstance, {
      configurable: true,
      value(this: { prototype: object }, value: unknown) {
        return isInstance.call(this, value) || (this.prototype === Native.prototype && value instanceof Ours);
      },
    });
    if (Ours !== MLGraphBuilder) continue;
    const construct: ProxyHandler<typeof Native>['construct'] = (target, args, newTarget) =>
      contexts.has(args[0]) ? new MLGraphBuilder(args[0]) : Reflect.construct(target, args, newTarget);
    defineGlobal(name, new Proxy(Native, { construct }));
  }
}

/** ONNX Runtime Web tests `instanceof GPUDevice` even where there is no WebGPU. */
class GPUDevice {
  constructor() {
    illegalConstructor();
  }
}
new PlatformInterface('GPUDevice', GPUDevice);

export function install(): void {
  if (isInstalled) return;
  isInstalled = true;
  if (!scope.navigator) defineGlobal('navigator', createNavigator());
  const native = (navigator as { ml?: webnn.ML }).ml;
  if (native) {
    backUpCreateContext(native);
    backUpInterfaces();
  } else {
    defineNavigatorMl();
  }
  for (const [name, Class] of Object.entries({ ...INTERFACES, GPUDevice })) {
    if (!(name in scope)) defineGlobal(name, Class);
  }
}
