// Writes the tables that tell web/idl how to convert each argument and dictionary.
import { argumentsOf, fieldsOf } from './model.mjs';

/** @import { Model, Type } from './model.mjs' */

/** The dictionaries that methods other than operators take. */
const OTHER_DICTIONARIES = ['MLContextOptions', 'MLOperandDescriptor', 'MLTensorDescriptor'];

/** @type {Record<string, string>} */
const CONVERTERS = {
  boolean: 'idl.boolean',
  double: 'idl.double',
  float: 'idl.float',
  'unsigned long': 'idl.unsignedLong',
  '[EnforceRange] unsigned long': 'idl.enforcedUnsignedLong',
  '[EnforceRange] long': 'idl.enforcedLong',
  USVString: 'idl.usvString',
  MLNumber: 'idl.numeric',
  MLOperand: 'OPERAND',
};

/**
 * @param {Model} model
 * @param {Type} type
 * @param {import('webidl2').ExtendedAttribute[]} attributes those of the argument or field that has the type
 * @returns {string}
 */
function converterOf(model, type, attributes = []) {
  if (type.union) return `idl.oneOrSequence(${converterOf(model, type.idlType[0])})`;
  if (type.generic === 'sequence') {
    const item = converterOf(model, type.idlType[0]);
    return item === 'OPERAND' ? 'OPERANDS' : `idl.sequence(${item})`;
  }
  const name = [...[...attributes, ...type.extAttrs].map((attribute) => `[${attribute.name}]`), type.idlType].join(' ');
  const converter = model.enums.has(name) ? name : CONVERTERS[name];
  if (!converter) throw new Error(`There is no converter for the WebIDL type ${name}.`);
  return converter;
}

/**
 * @param {Model} model
 * @param {import('./model.mjs').Field | import('webidl2').Argument} member
 */
function rowOf(model, member) {
  const row = [`'${member.name}'`, converterOf(model, member.idlType, member.extAttrs)];
  if (member.default && 'value' in member.default) {
    const { type, value } = member.default;
    row.push(type === 'string' ? `'${value}'` : String(value));
  } else if ('required' in member && member.required) {
    row.push('idl.REQUIRED');
  }
  return `[${row.join(', ')}]`;
}

/** @param {Model} model */
export function writeTables(model) {
  const dictionaries = new Set([
    ...OTHER_DICTIONARIES,
    ...model.operators.map((operator) => argumentsOf(operator).options),
  ]);
  return [
    "import * as idl from '../idl/convert.js';",
    "import { OPERAND, OPERANDS, type OperatorRow, type Parameter } from '../idl/signature.js';",
    ...[...model.enums].map(([name, values]) => `export const ${name} = idl.enumeration(${JSON.stringify(values)});`),
    ...[...dictionaries].map((name) => {
      const rows = fieldsOf(model, name).map((field) => rowOf(model, field));
      return `export const ${name}: ${OTHER_DICTIONARIES.includes(name) ? 'idl.Member' : 'Parameter'}[] = [${rows.join(', ')}];`;
    }),
    'export const operators: OperatorRow[] = [',
    ...model.operators.map((operator) => {
      const { required, options } = argumentsOf(operator);
      const rows = required.map((argument) => rowOf(model, argument));
      return `  ['${operator.name}', [${rows.join(', ')}], ${options}, ${operator.idlType.generic === 'sequence'}],`;
    }),
    '];',
  ];
}
