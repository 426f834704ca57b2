// Patches 106 and 131: the line and the caret of an uncaught error. Also source maps.
const assert = require('node:assert');
const { SourceMap } = require('node:module');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

function report(files, ...options) {
  const cwd = createTempDirectory(files);
  return spawnRuntimeSync([...options, Object.keys(files)[0]], { cwd }).stderr.replaceAll(`${cwd}/`, '');
}

function expectReport(source, start) {
  assert.strictEqual(report({ 'a.js': source }).slice(0, start.length), start);
}

test('points at the throw, not at where the error was made', () => {
  expectReport(
    'const error = Error("e");\r\ntry {\r\n\tthrow error;\r\n} finally {}',
    'a.js:3\n\tthrow error;\n\t^\n\nError: e\n',
  );
});

test('points at a thrown value that is no error', () => {
  expectReport('if (1) throw { a: 1 };', '\na.js:1\nif (1) throw { a: 1 };\n       ^\n{ a: 1 }\n');
});

test('counts the columns of the first line from the file', () => {
  expectReport(
    '\ufeff"é".a.b',
    'a.js:1\n"é".a.b\n      ^\n\nTypeError: Cannot read properties of undefined (reading \'b\')\n',
  );
});

test('underlines the token of a syntax error', () => {
  expectReport(
    'let a;\nlet b = 1 two;',
    "a.js:2\nlet b = 1 two;\n          ^^^\n\nSyntaxError: Unexpected identifier 'two'\n",
  );
});

test('a module cannot close its wrapper', () => {
  expectReport('}); (function () {', "a.js:1\n}); (function () {\n^\n\nSyntaxError: Unexpected token '}'\n");
  assert.match(report({ 'a.js': 'if (1) {' }), /\nSyntaxError: Unexpected end of input\n/);
});

// Column 0 of the generated line is 3:3 in the original, and column 6 is 3:9.
const map = {
  version: 3,
  sources: ['b.ts'],
  sourcesContent: ['\n\n  throw Error("e" as string);'],
  names: [],
  mappings: 'AAEE,MAAM',
};

test('--enable-source-maps maps the line and the stack, from a file or inline', () => {
  const inline = `data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;
  for (const address of ['a.map', inline]) {
    const files = { 'a.js': `throw Error("e");\n//# sourceMappingURL=${address}\n`, 'a.map': JSON.stringify(map) };
    const expected = 'b.ts:3\n  throw Error("e" as string);\n  ^\n\nError: e\n    at Object.<anonymous> (b.ts:3:9)\n';
    assert.strictEqual(report(files, '--enable-source-maps').slice(0, expected.length), expected);
    assert.match(report(files), /\(a\.js:1:7\)/);
  }
});

test('a broken map is left aside', () => {
  const files = { 'a.js': 'throw Error("e");\n//# sourceMappingURL=a.map', 'a.map': '{' };
  assert.match(report(files, '--enable-source-maps'), /\(a\.js:1:7\)/);
});

test('SourceMap finds the segment that covers a place', () => {
  const sourceMap = new SourceMap(map);
  assert.strictEqual(sourceMap.findEntry(0, 5).originalColumn, 2);
  assert.deepStrictEqual(sourceMap.findOrigin(1, 9), {
    name: undefined,
    fileName: 'b.ts',
    lineNumber: 3,
    columnNumber: 11,
  });
  assert.deepStrictEqual(new SourceMap({ ...map, mappings: '' }).findEntry(0, 0), {});
});

test('a thrown object whose getters throw is still reported', () => {
  const { status, stderr } = spawnRuntimeSync([
    '-e',
    'throw { get stack() { throw 1 }, get name() { throw 2 }, toString: null }',
  ]);
  assert.equal(status, 1);
  assert.match(stderr, /^\[eval\]:1$.*Node\.js v/ms);
});
