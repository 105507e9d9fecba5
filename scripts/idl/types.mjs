// Writes the TypeScript types of WebNN, of its globals, and of the operators of the direct API.
import { argumentsOf } from './model.mjs';

/** @import { Model, Operation, Type } from './model.mjs' */

/** @type {Record<string, string>} */
const BUILT_IN_TYPES = {
  double: 'number',
  float: 'number',
  long: 'number',
  'unrestricted double': 'number',
  'unsigned long': 'number',
  'unsigned long long': 'number',
  DOMString: 'string',
  USVString: 'string',
  undefined: 'void',
  AllowSharedBufferSource: 'ArrayBufferLike | ArrayBufferView',
  GPUBuffer: 'never',
  GPUDevice: 'object',
};

/** Dictionaries that only come back from the API, where every field is present. */
const RETURNED_DICTIONARY = /Limits$|^MLRankRange$|^MLContextLostInfo$/;

/**
 * The array type of a direct call's result, where it is not that of the first argument.
 * @type {[RegExp, string][]}
 */
const RESULT_DATA = [
  [/^(equal|notEqual|greater|lesser|logical|is[A-Z])/, 'Uint8Array'],
  [/^argM/, 'DataOfType<Type>'],
  [/^cast$/, 'DataOfType<Type>'],
  [/^(where|dequantizeLinear)$/, 'DataOf<B>'],
  [/^quantizeLinear$/, 'DataOf<C>'],
];

/**
 * @param {Type} type
 * @returns {string}
 */
function typeOf(type) {
  if (typeof type.idlType === 'string') return BUILT_IN_TYPES[type.idlType] ?? type.idlType;
  const parts = type.idlType.map(typeOf);
  if (type.union) return parts.join(' | ');
  if (type.generic === 'Promise') return `Promise<${parts}>`;
  return type.generic === 'record' ? `Record<${parts}>` : `readonly ${parts}[]`;
}

/** @param {import('webidl2').Argument[]} list */
const parametersOf = (list) =>
  list.map(({ name, optional, idlType }) => `${name}${optional ? '?' : ''}: ${typeOf(idlType)}`).join(', ');

/** @param {import('webidl2').IDLInterfaceMemberType} member */
function declarationsOf(member) {
  if (member.type === 'attribute') return [`  readonly ${member.name}: ${typeOf(member.idlType)};`];
  if (member.type !== 'operation' || !member.idlType) return [];
  return [`  ${member.name}(${parametersOf(member.arguments)}): ${typeOf(member.idlType).replace('readonly ', '')};`];
}

/** @param {Model} model */
export function writeWebnnTypes({ enums, typedefs, dictionaries, interfaces }) {
  return [
    ...[...enums].map(([name, values]) => `export type ${name} = ${values.map((value) => `'${value}'`).join(' | ')};`),
    ...[...typedefs].map(([name, type]) => `export type ${name} = ${typeOf(type)};`),
    ...[...dictionaries].flatMap(([name, { parent, fields }]) => [
      `export interface ${name}${parent ? ` extends ${parent}` : ''} {`,
      ...fields.map((field) => {
        const present = field.required || RETURNED_DICTIONARY.test(name);
        return `  ${field.name}${present ? '' : '?'}: ${typeOf(field.idlType)}${present ? '' : ' | undefined'};`;
      }),
      '}',
    ]),
    ...[...interfaces].flatMap(([name, members]) => {
      const signature = members.find((member) => member.type === 'constructor');
      return [
        `export interface ${name} {`,
        ...members.flatMap(declarationsOf),
        '}',
        `export type ${name}Constructor = { readonly prototype: ${name} } & ` +
          `(${signature ? `new (${parametersOf(signature.arguments)})` : 'abstract new ()'} => ${name});`,
      ];
    }),
  ];
}

/** @param {Model} model */
export function writeGlobalTypes({ enums, typedefs, dictionaries, interfaces }) {
  return [
    "import type * as webnn from './webnn.js';",
    'declare global {',
    ...[...enums.keys(), ...typedefs.keys()].map((name) => `  type ${name} = webnn.${name};`),
    ...[...dictionaries.keys(), ...interfaces.keys()].map((name) => `  interface ${name} extends webnn.${name} {}`),
    ...[...interfaces.keys()].map((name) => `  var ${name}: webnn.${name}Constructor;`),
    '  interface Navigator { readonly ml: webnn.ML }',
    '  interface WorkerNavigator { readonly ml: webnn.ML }',
    '}',
  ];
}

/** @param {Operation} operator */
function directMethodOf(operator) {
  const { required, options } = argumentsOf(operator);
  /** @type {string[]} */
  const tensors = [];
  const parameters = required.map(({ name, idlType }) => {
    const type = typeOf(idlType).replace('MLOperandDataType', 'Type');
    if (!type.includes('MLOperand')) return `${name}: ${type}`;
    tensors.push('ABCDE'[tensors.length]);
    return `${name}: ${type.replace('MLOperand', tensors[tensors.length - 1])}`;
  });
  const data = RESULT_DATA.find(([names]) => names.test(operator.name))?.[1] ?? 'DataOf<A>';
  const generics = tensors.map((tensor) => `${tensor} extends TensorLike`);
  if (data.includes('<Type>')) generics.push("Type extends webnn.MLOperandDataType = 'int32'");

  const newShape = required.some(({ name }) => name === 'newShape');
  const list = operator.idlType.generic === 'sequence' ? '[]' : '';
  const result = `Result<${data}, [${tensors}]>${newShape ? ` | Tensor<${data}>` : ''}`;
  const extra = `out?: ${list && 'readonly '}TensorLike${list}${operator.name.startsWith('argM') ? '; outputDataType?: Type' : ''}`;
  parameters.push(`options?: Options<webnn.${options}> & { ${extra} }`);
  return `  ${operator.name}<${generics.join(', ')}>(${parameters.join(', ')}): ${result}${list};`;
}

/** @param {Model} model */
export function writeDirectTypes(model) {
  return [
    "import type { DataOf, DataOfType, Options, Result, Tensor, TensorLike } from '../direct/types.js';",
    "import type * as webnn from './webnn.js';",
    'export interface Operators {',
    ...model.operators.map(directMethodOf),
    '}',
  ];
}
