import { functions } from '../../../build/replay.js';
import { values } from '../draw.mjs';
import { listOf, Plain } from '../plain.mjs';
import { summed } from './tolerances.mjs';

const ACTIVATIONS = { relu: (x) => Math.max(x, 0), sigmoid: functions.sigmoid, tanh: Math.tanh };

/** Part `index` of a tensor's values, cut along its first axis. */
function part(tensor, index) {
  if (!tensor) return undefined;
  const length = tensor.values.length / tensor.shape[0];
  return new Plain(tensor.dataType, tensor.shape.slice(1), tensor.values.slice(index * length, (index + 1) * length));
}

/** One gate's rows of `weight` times `vector`, plus its part of `bias`. */
function projected(weight, bias, vector, gate, hiddenSize) {
  return listOf(hiddenSize, (unit) => {
    const row = gate * hiddenSize + unit;
    return vector.reduce((total, x, i) => total + x * weight.values[row * vector.length + i], bias?.values[row] ?? 0);
  });
}

/** A cell's two terms for the gate with this letter: from the input, and from a hidden state. */
function gateTerms({ weight, recurrentWeight, bias, recurrentBias, hiddenSize }, layout, letter, x, hidden) {
  const gate = layout.indexOf(letter);
  return [
    projected(weight, bias, x, gate, hiddenSize),
    projected(recurrentWeight, recurrentBias, hidden, gate, hiddenSize),
  ];
}

const added = ([a, b]) => a.map((value, unit) => value + b[unit]);

// A step takes one row of the batch, and its states, to the next states.

function gruStep(call, x, [hidden]) {
  const { layout = 'zrn', resetAfter = true, activations = ['sigmoid', 'tanh'] } = call;
  const [gating, squashing] = activations.map((name) => ACTIVATIONS[name]);
  const [update, reset] = [...'zr'].map((letter) => added(gateTerms(call, layout, letter, x, hidden)).map(gating));
  const afterReset = (vector) => vector.map((value, unit) => value * reset[unit]);
  const [fromInput, fromHidden] = gateTerms(call, layout, 'n', x, resetAfter ? hidden : afterReset(hidden));
  const candidate = added([fromInput, resetAfter ? afterReset(fromHidden) : fromHidden]).map(squashing);
  return [hidden.map((old, unit) => update[unit] * old + (1 - update[unit]) * candidate[unit])];
}

function lstmStep(call, x, [hidden, cell]) {
  const { layout = 'iofg', peepholeWeight, hiddenSize, activations = ['sigmoid', 'tanh', 'tanh'] } = call;
  const [gating, squashing, emitting] = activations.map((name) => ACTIVATIONS[name]);
  const sumFor = (letter) => added(gateTerms(call, layout, letter, x, hidden));
  const [input, output, forget] = [...'iof'].map((letter, gate) =>
    sumFor(letter).map((value, unit) =>
      gating(value + (peepholeWeight?.values[gate * hiddenSize + unit] ?? 0) * cell[unit]),
    ),
  );
  const nextCell = sumFor('g').map((value, unit) => forget[unit] * cell[unit] + input[unit] * squashing(value));
  return [nextCell.map((value, unit) => output[unit] * emitting(value)), nextCell];
}

const GRU = {
  step: gruStep,
  gates: 3,
  states: ['hiddenState'],
  initialStates: ['initialHiddenState'],
  options: (draw) => ({ layout: draw.pick([undefined, 'zrn', 'rzn']), resetAfter: draw.flag() }),
};

const LSTM = {
  step: lstmStep,
  gates: 4,
  states: ['hiddenState', 'cellState'],
  initialStates: ['initialHiddenState', 'initialCellState'],
  options: (draw, perGate) => ({
    layout: draw.pick([undefined, 'iofg', 'ifgo']),
    peepholeWeight: draw.maybe(() => perGate(3)),
  }),
};

/** What a cell and a whole network share. `leading` is the axis of directions, if there is one. */
function drawLayer(draw, kind, leading) {
  const dataType = draw.dataType();
  const [batch, inputSize, hiddenSize] = listOf(3, () => draw.integer(1, Math.ceil(1.5 * Math.cbrt(draw.size))));
  // Weights this small keep the states near 1, so that rounding errors do not grow from step to step.
  const tensor = (shape, bound = 0.5) => draw.tensor(dataType, [...leading, ...shape], values.between(-bound, bound));
  const perGate = (gates) => tensor([gates * hiddenSize]);
  const matrix = (columns) => tensor([kind.gates * hiddenSize, columns], 0.5 / Math.sqrt(columns));
  return {
    input: (steps) => draw.tensor(dataType, [...steps, batch, inputSize], values.between(-1, 1)),
    weights: { weight: matrix(inputSize), recurrentWeight: matrix(hiddenSize) },
    state: () => tensor([batch, hiddenSize]),
    hiddenSize,
    options: {
      bias: draw.maybe(() => perGate(kind.gates)),
      recurrentBias: draw.maybe(() => perGate(kind.gates)),
      activations: draw.maybe(() => listOf(kind.gates - 1, () => draw.pick(Object.keys(ACTIVATIONS)))),
      ...kind.options(draw, perGate),
    },
  };
}

/** A step for the whole batch: `input` and each state have a row for each of its members. */
function stepBatch(kind, call, input, states) {
  const rows = listOf(input.shape[0], (row) =>
    kind.step(
      call,
      part(input, row).values,
      states.map((state) => part(state, row).values),
    ),
  );
  return states.map(
    (state, i) =>
      new Plain(
        state.dataType,
        state.shape,
        rows.flatMap((row) => row[i]),
      ),
  );
}

const stacked = (tensors) =>
  new Plain(
    tensors[0].dataType,
    [tensors.length, ...tensors[0].shape],
    tensors.flatMap(({ values }) => values),
  );

const cell = (kind) => ({
  draw(draw) {
    const { input, weights, state, hiddenSize, options } = drawLayer(draw, kind, []);
    return {
      input: input([]),
      ...weights,
      ...Object.fromEntries(kind.states.map((name) => [name, state()])),
      hiddenSize,
      options,
    };
  },
  reference: (call) =>
    stepBatch(
      kind,
      call,
      call.input,
      kind.states.map((name) => call[name]),
    ),
  tolerance: summed,
});

/** One direction's last states, and its hidden state at each step. */
function runDirection(kind, call, direction, isBackward) {
  const { input, steps, hiddenSize } = call;
  const parameters = ['weight', 'recurrentWeight', 'bias', 'recurrentBias', 'peepholeWeight'];
  const own = { ...call, ...Object.fromEntries(parameters.map((name) => [name, part(call[name], direction)])) };
  const zeros = new Plain(
    input.dataType,
    [input.shape[1], hiddenSize],
    listOf(input.shape[1] * hiddenSize, () => 0),
  );
  let states = kind.initialStates.map((name) => part(call[name], direction) ?? zeros);
  const sequence = [];
  for (const step of listOf(steps, (i) => (isBackward ? steps - 1 - i : i))) {
    states = stepBatch(kind, own, part(input, step), states);
    sequence[step] = states[0];
  }
  return { states, sequence };
}

const network = (kind) => ({
  draw(draw) {
    const [direction, steps] = [draw.pick([undefined, 'forward', 'backward', 'both']), draw.integer(1, 4)];
    const { input, weights, state, hiddenSize, options } = drawLayer(draw, kind, [direction === 'both' ? 2 : 1]);
    const initial = Object.fromEntries(kind.initialStates.map((name) => [name, draw.maybe(state)]));
    return {
      input: input([steps]),
      ...weights,
      steps,
      hiddenSize,
      options: { ...options, ...initial, direction, returnSequence: draw.flag() },
    };
  },
  reference(call) {
    const backwards = { forward: [false], backward: [true], both: [false, true] }[call.direction ?? 'forward'];
    const runs = backwards.map((isBackward, direction) => runDirection(kind, call, direction, isBackward));
    const last = kind.states.map((_, i) => stacked(runs.map(({ states }) => states[i])));
    const sequence = stacked(listOf(call.steps, (step) => stacked(runs.map((run) => run.sequence[step]))));
    return call.returnSequence ? [...last, sequence] : last;
  },
  tolerance: summed,
});

export const recurrent = { gruCell: cell(GRU), lstmCell: cell(LSTM), gru: network(GRU), lstm: network(LSTM) };
