// WebIDL's conversions from JavaScript values: https://webidl.spec.whatwg.org/#js-type-mapping

/** Converts a value or throws a TypeError. `where` names the value in messages, as in "conv2d: strides". */
export type Converter<T = unknown> = (value: unknown, where: string) => T;

/** Stands in a member's row for its default, when it must be given. */
export const REQUIRED = Symbol();
export type Member = [name: string, convert: Converter, fallback?: unknown];

/** No valid list is nearly this long, and the limit ends an endless iterator. */
const MAX_SEQUENCE_LENGTH = 65536;
const NO_MEMBERS = Object.freeze(Object.create(null));

export const isObject = (value: unknown): value is Record<PropertyKey, unknown> =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

/** Quotes a caller's text, with the characters that could disguise a message spelled out. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** Describes any value for a message. */
export function show(value: unknown): string {
  if (typeof value === 'string') return `"${printable(value)}"`;
  if (typeof value === 'bigint') return `${value}n`;
  return isObject(value) ? Object.prototype.toString.call(value) : String(value);
}

export function mismatch(where: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${where} must be ${expected}, not ${show(value)}`);
}

export function requireArguments(method: string, given: number, required: number): void {
  if (given < required) throw new TypeError(`${method}: needs ${required} arguments, but got ${given}`);
}

function toNumber(value: unknown, where: string): number {
  if (typeof value === 'bigint' || typeof value === 'symbol') throw mismatch(where, 'a number', value);
  return +(value as number);
}

const enforcedInteger =
  (min: number, max: number): Converter<number> =>
  (value, where) => {
    const integer = Math.trunc(toNumber(value, where)) + 0;
    if (!(integer >= min && integer <= max)) throw mismatch(where, `an integer from ${min} to ${max}`, value);
    return integer;
  };

const finite =
  (round: (number: number) => number): Converter<number> =>
  (value, where) => {
    const number = round(toNumber(value, where));
    if (!Number.isFinite(number)) throw mismatch(where, 'a finite number', value);
    return number;
  };

export const boolean: Converter<boolean> = (value) => Boolean(value);
export const double = finite(Number);
export const float = finite(Math.fround);
export const unsignedLong: Converter<number> = (value, where) => toNumber(value, where) >>> 0;
export const enforcedUnsignedLong = enforcedInteger(0, 2 ** 32 - 1);
export const enforcedLong = enforcedInteger(-(2 ** 31), 2 ** 31 - 1);
export const usvString: Converter<string> = (value) => `${value}`.toWellFormed();

/** `(bigint or unrestricted double)`. Negation is the operator that converts to either, and twice changes nothing. */
export const numeric: Converter<number | bigint> = (value) => -(-(value as number));

/** For our own settings, which convert nothing. */
export function positiveInteger(value: unknown, where: string): number {
  if (!Number.isInteger(value) || (value as number) < 1) throw mismatch(where, 'a positive integer', value);
  return value as number;
}

export const enumeration =
  <const T extends string>(values: T[]): Converter<T> =>
  (value, where) => {
    const text = `${value}` as T;
    if (!values.includes(text)) throw mismatch(where, `one of ${values.join(', ')}`, text);
    return text;
  };

const iteratorMethodOf = (value: unknown) => (isObject(value) ? value[Symbol.iterator] : undefined);

function collect<T>(value: unknown, method: unknown, convert: Converter<T>, where: string): T[] {
  if (typeof method !== 'function') throw mismatch(where, 'a list', value);
  const iterator: Iterator<unknown> = method.call(value);
  const items: T[] = [];
  for (let step = iterator.next(); !step.done; step = iterator.next()) {
    if (items.push(convert(step.value, where)) > MAX_SEQUENCE_LENGTH) {
      throw new TypeError(`${where} has more than ${MAX_SEQUENCE_LENGTH} entries`);
    }
  }
  return items;
}

export const sequence =
  <T>(convert: Converter<T>): Converter<T[]> =>
  (value, where) =>
    collect(value, iteratorMethodOf(value), convert, where);

/** `(T or sequence<T>)` */
export const oneOrSequence =
  <T>(convert: Converter<T>): Converter<T | T[]> =>
  (value, where) => {
    const method = iteratorMethodOf(value);
    return method === undefined || method === null ? convert(value, where) : collect(value, method, convert, where);
  };

/** `record<USVString, T>` */
export const record =
  <T>(convert: Converter<T>): Converter<Map<string, T>> =>
  (value, where) => {
    if (!isObject(value)) throw mismatch(where, 'an object', value);
    const entries = new Map<string, T>();
    for (const key of Reflect.ownKeys(value)) {
      if (Object.prototype.propertyIsEnumerable.call(value, key)) {
        entries.set(usvString(key, where), convert(value[key], where));
      }
    }
    return entries;
  };

/** The object that a dictionary's members are read from. */
export function dictionarySource(value: unknown, where: string): Record<string, unknown> {
  if (value === undefined || value === null) return NO_MEMBERS;
  if (!isObject(value)) throw mismatch(where, 'an object', value);
  return value;
}

export const dictionary =
  <T>(members: Member[]): Converter<T> =>
  (value, where) => {
    const source = dictionarySource(value, where);
    const result: Record<string, unknown> = {};
    for (const [name, convert, fallback] of members) {
      const given = source[name];
      if (given === undefined && fallback === REQUIRED) throw new TypeError(`${where}.${name} is required`);
      result[name] = given === undefined ? fallback : convert(given, `${where}.${name}`);
    }
    return result as T;
  };
