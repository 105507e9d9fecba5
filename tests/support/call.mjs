/**
 * The replayer's graph for one call of an operator. Its one output is named output0.
 * @param call the arguments in their order, by name or as a list
 * @param toInput makes an input of a tensor in the call, and gives nothing for any other value
 */
export function graphOfCall(name, call, toInput) {
  const inputs = new Map();
  const named = (value, key) => {
    const input = toInput(value);
    if (input) {
      inputs.set(key, input);
      return key;
    }
    if (Array.isArray(value)) return value.map((item, index) => named(item, `${key}${index}`));
    if (typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([member, item]) => [member, named(item, member)]));
  };
  const args = Object.entries(call).map(([key, value]) => named(value, key));
  return withOutputs({ inputs, operators: [{ name, args }] }, 1);
}

/** Such a graph with `count` outputs: output0, output1 and so on. */
export function withOutputs({ inputs, operators: [operator] }, count) {
  const outputs = Array.from({ length: count }, (_, index) => `output${index}`);
  return { inputs, operators: [{ ...operator, outputs }], outputs };
}

/** Such a graph as one line of text, with each tensor's type and shape in place of its name. */
export function describeCall({ inputs, operators: [{ name, args }] }) {
  const show = (value) => {
    if (inputs.has(value)) return `${inputs.get(value).dataType}[${inputs.get(value).shape}]`;
    if (Array.isArray(value)) return `[${value.map(show)}]`;
    if (typeof value !== 'object') return String(value);
    const members = Object.entries(value).filter(([, item]) => item !== undefined);
    return members.length > 0 ? `{${members.map(([key, item]) => `${key}: ${show(item)}`).join(', ')}}` : '';
  };
  return `${name}(${args.map(show).filter(Boolean).join(', ')})`;
}
