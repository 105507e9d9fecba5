// Case files as people really save them, and as they break them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readCases } from '../../build/replay.js';

const read = (text) => readCases('cases.json', new TextEncoder().encode(text));

const FLAT = `{
"tests": [{
"name": "leakyRelu of two", // a comment
"inputs": {"x": {"shape": [2], "data": [-2, 3], "type": "float32"}},
"options": {"alpha": 0.5},
"expected": {"name": "y", "shape": [2], "data": [-1, 3], "type": "float32"}
}]
}`;

const FLAT_CASE = {
  name: 'leakyRelu of two',
  checkZeroSign: false,
  inputs: new Map([['x', { dataType: 'float32', shape: [2], values: [-2, 3], constant: false }]]),
  operators: [{ name: 'leakyRelu', args: ['x', { alpha: 0.5 }], outputs: ['y'] }],
  expected: new Map([['y', { dataType: 'float32', shape: [2], values: [-1, 3] }]]),
  tolerance: { metric: 'ULP', value: 1 },
};

const SAME = {
  'as it is': FLAT,
  'with a byte order mark': `\ufeff${FLAT}`,
  'with CRLF': FLAT.replaceAll('\n', '\r\n'),
  'with page text above it': `wpt / webnn / data\nCode  Blame  609 lines · 14 KB\nit's "raw" /* [\n${FLAT}`,
  'with braces in the page text': `{} Symbols\n{ owner }/wpt\n${FLAT}`,
  'with page text on its first line': `Raw ${FLAT}`,
  'with a comment before "tests"': `{} Symbols\n${FLAT.replace('{', '{ // about { this }\n/* and "this" */')}`,
  'with another key before "tests"': `title\n${FLAT.replace('{', '{"about": {"a": 1},')}`,
  'with page text under it': `${FLAT}\nFooter\n© Terms · Privacy`,
  'in a Markdown fence': ['```json', FLAT, '```'].join('\n'),
  'with no-break spaces': FLAT.replaceAll(': ', ':\u00a0'),
  'with trailing commas': FLAT.replace('[-2, 3]', '[-2, 3,]').replace('}]', '},],'),
};

for (const [how, text] of Object.entries(SAME)) {
  test(`a flat file is read ${how}`, () => assert.deepEqual(read(text), [FLAT_CASE]));
}

test('x is the first operand, wherever it stands', () => {
  const text = FLAT.replace('leakyRelu', 'prelu').replace(
    '{"x"',
    '{"slope": {"shape": [], "data": [2], "type": "float32"}, "x"',
  );
  assert.deepEqual(read(text)[0].operators[0].args.slice(0, 2), ['x', 'slope']);
});

test('the graph form keeps numbers that JSON cannot hold', () => {
  const [{ inputs, operators, expected, tolerance }] = read(`{"tests": [{
    "name": "n", "tolerance": {"metric": "ATOL", "value": 0.5},
    "graph": {
      "inputs": {
        "f": {"data": ["NaN", "-Infinity", "-0"], "descriptor": {"dataType": "float16", "shape": [3]}},
        "i": {"data": [9007199254740993, "-9007199254740995n"], "descriptor": {"dataType": "int64", "shape": [2]}}},
      "operators": [{"name": "clamp", "arguments": [{"input": "i"}, {"options": {"minValue": "7n"}}], "outputs": "y"}],
      "expectedOutputs": {"y": {"data": 7, "descriptor": {"dataType": "int64", "shape": [2]}}}}}]}`);
  assert.deepEqual(inputs.get('f').values, [Number.NaN, -Infinity, -0]);
  assert.deepEqual(inputs.get('i').values, [9007199254740993n, -9007199254740995n]);
  assert.deepEqual(operators, [{ name: 'clamp', args: ['i', { minValue: 7n }], outputs: ['y'] }]);
  assert.equal(expected.get('y').values, 7n);
  assert.deepEqual(tolerance, { metric: 'ATOL', value: 0.5 });
});

const BROKEN = [
  ['', '1: no JSON object: a case file has the form {"tests": [...]}'],
  ['{}', '1: the file has no "tests"'],
  [FLAT.replace('-2, 3', '-2 3'), '4: comma expected at "3"'],
  [`one\r\ntwo\r\n${FLAT.replace('-2, 3', '-2 3')}`, '6: comma expected at "3"'],
  [FLAT.slice(0, -1), '8: close brace expected at the end of the file'],
  [`${FLAT}\n${FLAT}`, '9: end of file expected at "{"'],
  [FLAT.replace('-2, 3', '-2'), '4: tests[0].inputs.x.data has 1 values, but the shape [2] needs 2'],
  [FLAT.replace('-2, 3', '-2, null'), '4: tests[0].inputs.x.data[1] must be a number, but is null'],
  [
    FLAT.replace('3], "type": "float32"', '3.5], "type": "int8"'),
    '4: tests[0].inputs.x.data[1] must be an integer, for int8, but is 3.5',
  ],
  [FLAT.replace('[2]', '[-2]'), '4: tests[0].inputs.x.shape[0] must be a whole number, but is -2'],
  [FLAT.replace('"expected"', '"result"'), '2: tests[0] has no "expected"'],
  [FLAT.replace('0.5', '0.5, "alpha": 2'), '5: tests[0].options.alpha is given twice'],
  [
    FLAT.replace('leakyRelu', 'elu'),
    '2: tests[0] needs a "tolerance": its name starts with the operator "elu", which has no default',
  ],
];

for (const [text, message] of BROKEN) {
  test(`a broken file gets its name, line and cause: ${message}`, () => {
    assert.throws(() => read(text), { name: 'CaseFileError', message: `cases.json:${message}` });
  });
}
