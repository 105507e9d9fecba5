// JSON as people hand it over, and typed access to it whose errors name the line.
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

/** A fault in a case file. The message has the form `file:line: cause`. */
export class CaseFileError extends Error {
  override name = 'CaseFileError';
}

interface Source {
  file: string;
  text: string;
}

function failAt({ file, text }: Source, offset: number, cause: string): never {
  throw new CaseFileError(`${file}:${text.slice(0, offset).split(/\r\n?|\n/).length}: ${cause}`);
}

/** A value in a file, with its path from the top, such as `tests[2].inputs.x`. */
export class Json {
  private readonly source: Source;
  private readonly node: Node;
  private readonly path: string;

  constructor(source: Source, node: Node, path: string) {
    this.source = source;
    this.node = node;
    this.path = path;
  }

  get type(): Node['type'] {
    return this.node.type;
  }

  /** As it is written in the file. */
  get text(): string {
    return this.source.text.slice(this.node.offset, this.node.offset + this.node.length);
  }

  /** A string, number, boolean or null. */
  get primitive(): unknown {
    return this.node.value;
  }

  fail(cause: string): never {
    return failAt(this.source, this.node.offset, `${this.path || 'the file'} ${cause}`);
  }

  failExpecting(what: string): never {
    const found = this.node.children ? (this.type === 'array' ? 'a list' : 'an object') : this.text.slice(0, 40);
    return this.fail(`must be ${what}, but is ${found}`);
  }

  string(): string {
    return this.type === 'string' ? this.node.value : this.failExpecting('a string');
  }

  number(): number {
    return this.type === 'number' ? this.node.value : this.failExpecting('a number');
  }

  boolean(): boolean {
    return this.type === 'boolean' ? this.node.value : this.failExpecting('true or false');
  }

  oneOf<T extends string>(choices: readonly T[]): T {
    return choices.find((choice) => choice === this.node.value) ?? this.failExpecting(`one of ${choices.join(', ')}`);
  }

  items(): Json[] {
    if (this.type !== 'array') this.failExpecting('a list');
    return (this.node.children ?? []).map((item, index) => new Json(this.source, item, `${this.path}[${index}]`));
  }

  members(): Map<string, Json> {
    if (this.type !== 'object') this.failExpecting('an object');
    const members = new Map<string, Json>();
    for (const property of this.node.children ?? []) {
      const [{ value: key }, value] = property.children as [Node, Node];
      const member = new Json(this.source, value, this.path ? `${this.path}.${key}` : key);
      if (members.has(key)) member.fail('is given twice');
      members.set(key, member);
    }
    return members;
  }

  optional(key: string): Json | undefined {
    return this.members().get(key);
  }

  required(key: string): Json {
    return this.optional(key) ?? this.fail(`has no "${key}"`);
  }
}

/** Where the JSON may start, the surest sign first: the page text above it can hold braces too. */
const OPENINGS = [/\{(?:\s|\/\/.*[\r\n]|\/\*(?:[^*]|\*(?!\/))*\*\/)*"tests"/, /^[ \t]*\{/m, /\{/];

/** Lines of page text under the closing brace. With a quote or a bracket they could be more cases, and are an error. */
const FOOTER = /\}[ \t]*[\r\n][^"[\]{}*]*$/;

/** Parses an object. Comments, trailing commas, and what a code browser adds to a copy are no errors. */
export function parseObject(file: string, copied: string): Json {
  const text = copied.replaceAll('\u00a0', ' ').replace(FOOTER, '}');
  const start = OPENINGS.map((opening) => text.search(opening)).find((offset) => offset >= 0);
  const source = { file, text };
  if (start === undefined) return failAt(source, 0, 'no JSON object: a case file has the form {"tests": [...]}');

  const errors: ParseError[] = [];
  const tree = parseTree(text.slice(start).padStart(text.length), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const token = text.slice(error.offset, error.offset + Math.min(error.length, 40));
    failAt(source, error.offset, `${cause} at ${token ? JSON.stringify(token) : 'the end of the file'}`);
  }
  return new Json(source, tree as Node, '');
}
