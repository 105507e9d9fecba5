// An operator's parameters, and the conversion of a call's arguments. The builder and the direct API share it, and
// differ only in what they take for an operand.
import { type Converter, dictionarySource, printable, requireArguments, sequence } from './convert.js';

export const OPERAND = 0;
export const OPERANDS = 1;

export type Parameter = [name: string, type: Converter | typeof OPERAND | typeof OPERANDS, fallback?: unknown];
export type OperatorRow = [name: string, required: Parameter[], options: Parameter[], returnsList: boolean];

/** A call's converted values, one for each required argument and then one for each option, the label first. */
export type Values = unknown[];

interface Field {
  readonly name: string;
  readonly where: string;
  readonly convert: Converter;
  readonly fallback: unknown;
  readonly holdsOperands: boolean;
}

export class Signature<Operand> {
  readonly name: string;
  readonly returnsList: boolean;
  /** How many arguments come before the options. */
  readonly arity: number;
  readonly #fields: Field[];
  readonly #operandPlaces: number[];
  readonly #whereOptions: string;

  constructor([name, required, options, returnsList]: OperatorRow, toOperand: Converter<Operand>) {
    this.name = name;
    this.returnsList = returnsList;
    this.arity = required.length;
    this.#whereOptions = `${name}: options`;
    this.#fields = [...required, ...options].map(([field, type, fallback]) => ({
      name: field,
      where: `${name}: ${field}`,
      convert: type === OPERAND ? toOperand : type === OPERANDS ? sequence(toOperand) : type,
      fallback,
      holdsOperands: type === OPERAND || type === OPERANDS,
    }));
    this.#operandPlaces = this.#fields.flatMap((field, place) => (field.holdsOperands ? [place] : []));
  }

  convert(args: unknown[]): Values {
    const fields = this.#fields;
    requireArguments(this.name, args.length, this.arity);
    const values: Values = new Array(fields.length);
    for (let place = 0; place < this.arity; place++) {
      values[place] = fields[place].convert(args[place], fields[place].where);
    }
    const options = dictionarySource(args[this.arity], this.#whereOptions);
    for (let place = this.arity; place < fields.length; place++) {
      const field = fields[place];
      const given = options[field.name];
      values[place] = given === undefined ? field.fallback : field.convert(given, field.where);
    }
    return values;
  }

  /** Every operand of a call, in the order of the parameters. */
  operands(values: Values): Operand[] {
    const operands: Operand[] = [];
    for (const place of this.#operandPlaces) {
      const value = values[place];
      if (Array.isArray(value)) for (const item of value) operands.push(item);
      else if (value !== undefined) operands.push(value as Operand);
    }
    return operands;
  }

  /** What the messages of a call's errors start with: its label in brackets, if it has one. */
  labelOf(values: Values): string {
    const label = values[this.arity] as string;
    return label && `[${printable(label)}] `;
  }

  /** The call as the core takes it. `idOf` sees the operands in the order of `operands`. */
  request(values: Values, idOf: (operand: Operand, where: string) => number) {
    const operands: Record<string, number | number[]> = {};
    const options: Record<string, unknown> = {};
    this.#fields.forEach(({ name, where, holdsOperands }, place) => {
      const value = values[place];
      if (value === undefined || place === this.arity) return;
      if (!holdsOperands) options[name] = value;
      else
        operands[name] = Array.isArray(value) ? value.map((item) => idOf(item, where)) : idOf(value as Operand, where);
    });
    return { op: this.name, operands, options };
  }
}
