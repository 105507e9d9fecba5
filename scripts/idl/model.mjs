// WebNN's WebIDL, with partial definitions merged and our extensions added.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { parse } from 'webidl2';

/**
 * @typedef {import('webidl2').IDLTypeDescription} Type
 * @typedef {import('webidl2').FieldType} Field
 * @typedef {import('webidl2').OperationMemberType & { name: string, idlType: Type }} Operation
 * @typedef {{ parent: string | null, fields: Field[] }} Dictionary
 * @typedef {ReturnType<typeof readModel>} Model
 */

/** What clients of WebNN rely on beyond the spec. */
const EXTENSIONS = `
  enum MLOperandDataType { "int4", "uint4" };
  partial interface MLGraph { readonly attribute FrozenArray<DOMString> devices; };
`;

const BUILDER_METHODS_THAT_ARE_NOT_OPERATORS = ['input', 'constant', 'build'];

export function readModel() {
  const spec = fs.readFileSync(createRequire(import.meta.url).resolve('@webref/idl/webnn.idl'), 'utf8');
  /** @type {Map<string, string[]>} */
  const enums = new Map();
  /** @type {Map<string, Type>} */
  const typedefs = new Map();
  /** @type {Map<string, Dictionary>} */
  const dictionaries = new Map();
  /** @type {Map<string, import('webidl2').IDLInterfaceMemberType[]>} */
  const interfaces = new Map();

  for (const definition of parse(spec + EXTENSIONS)) {
    if (definition.type === 'enum') {
      const values = definition.values.map(({ value }) => value);
      enums.set(definition.name, [...(enums.get(definition.name) ?? []), ...values]);
    } else if (definition.type === 'typedef') {
      typedefs.set(definition.name, definition.idlType);
    } else if (definition.type === 'dictionary') {
      const known = dictionaries.get(definition.name) ?? { parent: definition.inheritance, fields: [] };
      dictionaries.set(definition.name, { ...known, fields: [...known.fields, ...definition.members] });
    } else if (definition.type === 'interface') {
      interfaces.set(definition.name, [...(interfaces.get(definition.name) ?? []), ...definition.members]);
    }
  }

  const operators = /** @type {Operation[]} */ (interfaces.get('MLGraphBuilder')).filter(
    (member) => member.type === 'operation' && !BUILDER_METHODS_THAT_ARE_NOT_OPERATORS.includes(member.name),
  );
  return { enums, typedefs, dictionaries, interfaces, operators };
}

/**
 * A dictionary's fields in the order that WebIDL reads them: the parent's first, then by name.
 * @param {Model} model
 * @param {string} name
 * @returns {Field[]}
 */
export function fieldsOf(model, name) {
  const { parent, fields } = /** @type {Dictionary} */ (model.dictionaries.get(name));
  return [...(parent ? fieldsOf(model, parent) : []), ...fields.toSorted((a, b) => (a.name < b.name ? -1 : 1))];
}

/**
 * Splits an operator's arguments into the required ones and the name of its options dictionary.
 * @param {Operation} operator
 */
export function argumentsOf(operator) {
  const [options, ...reversed] = operator.arguments.toReversed();
  return { required: reversed.reverse(), options: String(options.idlType.idlType) };
}
