// Gives a class the shape of a WebIDL interface, and keeps its objects' state out of callers' reach.
import { mismatch } from './convert.js';

export class PlatformInterface<State, Instance extends object> {
  readonly #name: string;
  readonly #prototype: object;
  readonly #states = new WeakMap<object, State>();

  /** The name is given apart from the class, whose own a minifier would change. */
  constructor(name: string, Class: { prototype: Instance }) {
    this.#name = name;
    this.#prototype = Class.prototype;
    Object.defineProperty(Class, 'name', { value: name });
    Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: name, configurable: true });
    for (const member of Object.getOwnPropertyNames(Class.prototype)) {
      if (member !== 'constructor') Object.defineProperty(Class.prototype, member, { enumerable: true });
    }
  }

  /** Makes `object`, by default a new one, an instance of the interface. */
  wrap(state: State, object: Instance = Object.create(this.#prototype)): Instance {
    this.#states.set(object, state);
    return object;
  }

  has(value: unknown): boolean {
    return this.#states.has(value as object);
  }

  /** The state of an instance. For any other value, a TypeError. */
  readonly unwrap = (value: unknown, where = 'this'): State => {
    const state = this.#states.get(value as object);
    if (state === undefined) throw mismatch(where, `an ${this.#name}`, value);
    return state;
  };

  /** Adds a method that needs `length` arguments. */
  define(name: string, length: number, body: (state: State, args: unknown[]) => unknown): void {
    const { unwrap } = this;
    const holder = {
      [name](...args: unknown[]) {
        return body(unwrap(this), args);
      },
    };
    Object.defineProperty(holder[name], 'length', { value: length });
    Object.assign(this.#prototype, holder);
  }
}

export function illegalConstructor(): never {
  throw new TypeError('Illegal constructor');
}

/** Runs the steps of a member that returns a promise, which rejects where another would throw. */
export function promising<T>(steps: () => Promise<T>): Promise<T> {
  try {
    return steps();
  } catch (error) {
    return Promise.reject(error);
  }
}
