// Reads case files, in the flat form and the graph form. docs/cases.md describes both.
import type { Case, Input, Operator, Tolerance } from './case.js';
import { type Json, parseObject } from './json.js';
import { DATA_TYPES, type DataType, elementCount, isBig, isFloat, type Listing, type Value } from './tensor.js';

/** In ULP, for flat cases that state none: those of web-platform-tests. */
const FLAT_TOLERANCES = new Map(Object.entries({ leakyRelu: 1, prelu: 1, hardSwish: 4, neg: 0, tanh: 16 }));

const mapValues = <T>(json: Json, read: (member: Json) => T) =>
  new Map([...json.members()].map(([key, member]) => [key, read(member)]));

/** The number that a string spells, where JSON has no way to write it. */
function spelledNumber(text: string): Value | undefined {
  if (/^-?\d+n$/.test(text)) return BigInt(text.slice(0, -1));
  return /^(NaN|-?Infinity|-0)$/.test(text) ? Number(text) : undefined;
}

function readElement(json: Json, dataType: DataType): Value {
  // A long integer would lose digits on its way through a double.
  if (isBig(dataType) && /^-?\d+$/.test(json.text)) return BigInt(json.text);
  const value = (json.type === 'string' ? spelledNumber(json.string()) : undefined) ?? json.number();
  if (isFloat(dataType)) return Number(value);
  if (!Number.isInteger(Number(value))) json.failExpecting(`an integer, for ${dataType}`);
  return isBig(dataType) ? BigInt(value) : Number(value);
}

function readDimension(json: Json): number {
  return Number.isInteger(json.number()) && json.number() >= 0 ? json.number() : json.failExpecting('a whole number');
}

function readListing(json: Json): Listing {
  const descriptor = json.optional('descriptor') ?? json;
  const dataType = (descriptor.optional('dataType') ?? descriptor.required('type')).oneOf(DATA_TYPES);
  const shape = descriptor.required('shape').items().map(readDimension);
  const data = json.required('data');
  if (data.type !== 'array') return { dataType, shape, values: readElement(data, dataType) };

  const values = data.items().map((item) => readElement(item, dataType));
  if (values.length !== elementCount(shape)) {
    data.fail(`has ${values.length} values, but the shape [${shape.join(', ')}] needs ${elementCount(shape)}`);
  }
  return { dataType, shape, values };
}

function readInput(json: Json): Input {
  return { ...readListing(json), constant: json.optional('constant')?.boolean() ?? false };
}

function readArgument(json: Json): unknown {
  if (json.type === 'array') return json.items().map(readArgument);
  if (json.type === 'object') return Object.fromEntries(mapValues(json, readArgument));
  return json.type === 'string' ? (spelledNumber(json.string()) ?? json.string()) : json.primitive;
}

function readOperator(json: Json): Operator {
  const outputs = json.required('outputs');
  const parameters = json.required('arguments').items();
  return {
    name: json.required('name').string(),
    args: parameters.flatMap((parameter) => [...parameter.members().values()].map(readArgument)),
    outputs: (outputs.type === 'array' ? outputs.items() : [outputs]).map((output) => output.string()),
  };
}

function readTolerance(json: Json): Tolerance {
  return { metric: json.required('metric').oneOf(['ULP', 'ATOL']), value: json.required('value').number() };
}

type Body = Omit<Case, 'name' | 'checkZeroSign'>;

function readGraphForm(test: Json, graph: Json): Body {
  const expected = graph.required('expectedOutputs');
  if (expected.members().size === 0) expected.fail('is empty');
  return {
    inputs: mapValues(graph.required('inputs'), readInput),
    operators: graph.required('operators').items().map(readOperator),
    expected: mapValues(expected, readListing),
    tolerance: readTolerance(test.required('tolerance')),
  };
}

function readFlatForm(test: Json, name: string): Body {
  const [operator = ''] = name.trim().split(/\s/);
  const inputs = mapValues(test.required('inputs'), readInput);
  // Operands follow the file's order, but a tool that sorts keys puts "slope" before "x".
  const isFirst = (input: string) => Number(input === 'x' || input === 'input');
  const operands = [...inputs.keys()].sort((a, b) => isFirst(b) - isFirst(a));
  const options = test.optional('options');
  const expected = test.required('expected');
  const output = expected.optional('name')?.string() ?? 'output';

  const stated = test.optional('tolerance');
  const usual = () =>
    FLAT_TOLERANCES.get(operator) ??
    test.fail(`needs a "tolerance": its name starts with the operator "${operator}", which has no default`);
  return {
    inputs,
    operators: [
      { name: operator, args: [...operands, ...(options ? [readArgument(options)] : [])], outputs: [output] },
    ],
    expected: new Map([[output, readListing(expected)]]),
    tolerance: stated ? readTolerance(stated) : { metric: 'ULP', value: usual() },
  };
}

function readCase(test: Json): Case {
  const name = test.required('name').string();
  const graph = test.optional('graph');
  const checkZeroSign = test.optional('checkZeroSign')?.boolean() ?? false;
  return { name, checkZeroSign, ...(graph ? readGraphForm(test, graph) : readFlatForm(test, name)) };
}

/** The cases in a file. Throws a CaseFileError if it is broken. */
export function readCases(file: string, bytes: Uint8Array): Case[] {
  return parseObject(file, new TextDecoder().decode(bytes)).required('tests').items().map(readCase);
}
