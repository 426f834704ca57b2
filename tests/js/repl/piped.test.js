// requires: repl
const assert = require('node:assert');
const { PassThrough } = require('node:stream');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

/** What a session prints, without its greeting and prompts. */
function session(...lines) {
  const { stdout } = spawnRuntimeSync(['-i'], { input: `${lines.join('\n')}\n` });
  return stdout
    .replace(/^(?:[>|] )+/gm, '')
    .trimEnd()
    .split('\n')
    .slice(2);
}

test('declarations last, and _ is the last result', () => {
  assert.deepStrictEqual(session('var a = 2', 'let b = 3', 'globalThis.a * b', '_ + 1'), [
    'undefined',
    'undefined',
    '6',
    '7',
  ]);
});

test('unfinished input goes on, and wrong input does not', () => {
  assert.deepStrictEqual(session('{ a: 1,', 'b: `x', 'y` }', 'Math.max(1 /*', '*/', ', 2)'), [
    "{ a: 1, b: 'x\\ny' }",
    '2',
  ]);
  assert.deepStrictEqual(session('let q; let q', '1').at(-1), '1');
  assert.deepStrictEqual(session('"open', '1').slice(-2), ['Uncaught SyntaxError: Invalid or unexpected token', '1']);
});

test('top-level await holds later lines back', () => {
  assert.deepStrictEqual(session('const n = await new Promise((done) => setTimeout(done, 5, 21))', 'n * 2'), [
    'undefined',
    '42',
  ]);
  assert.deepStrictEqual(session('await Promise.reject(5)', '_error'), ['Uncaught 5', '5']);
});

test('an error ends neither the session nor the process', () => {
  assert.deepStrictEqual(session('missing', 'throw null', '1'), [
    'Uncaught ReferenceError: missing is not defined',
    'Uncaught null',
    '1',
  ]);
});

test('completion runs none of the code it completes', () => {
  const server = require('node:repl').start({ input: new PassThrough(), output: new PassThrough().resume() });
  const choices = (line) => {
    let result;
    server.complete(line, (_, answer) => (result = answer[0]));
    return result;
  };
  server.write('const board = { pins: { gpio4: 1 }, get risky() { globalThis.ran = true; return {}; } }\n');
  assert.deepStrictEqual(
    [choices('boa'), choices('f(board["pins"].gp'), choices('board.risky.')],
    [['board'], ['board["pins"].gpio4'], []],
  );
  assert.deepStrictEqual(
    [choices('(board).pi'), choices('f(board).pi'), choices('let boa')],
    [['(board).pins'], [], []],
  );
  assert.equal(server.context.ran, undefined);
  server.close();
});

function startServer(options) {
  const output = new PassThrough().setEncoding('utf8');
  return require('node:repl').start({ input: new PassThrough(), output, prompt: '', ...options });
}

test('handleError decides whether an error is printed', async () => {
  const { promise: asyncError, resolve } = Promise.withResolvers();
  const handleError = (error) => {
    if (error === 'async') resolve();
    return error === 'async' ? 'ignore' : error;
  };
  const server = startServer({ handleError });
  server.write('throw "ignore"\nthrow "print"\nvoid setImmediate(() => { throw "async" })\n');
  await asyncError;
  assert.strictEqual(server.output.read(), "Uncaught 'print'\nundefined\n");
  assert.throws(() => server.write('throw "other"\n'), { code: 'ERR_INVALID_STATE' });
  server.close();
});

test('REPLServer needs new, and uses no domain', () => {
  assert.throws(() => require('node:repl').REPLServer(), TypeError);
  assert.throws(() => startServer({ domain: {} }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.deepStrictEqual(session('process.setUncaughtExceptionCaptureCallback(null)').at(0), 'undefined');
});

test('a domain that the input enters gets the error', () => {
  const output = session(
    'domain.create().on("error", (error) => console.log("got", error)).run(() => { throw 1; })',
    '2',
  );
  assert.deepStrictEqual(output, ['got 1', '2']);
});

test('NODE_REPL_EXTERNAL_MODULE runs in place of the REPL', () => {
  const directory = createTempDirectory({ 'repl.js': 'console.log("external", require.main === module)' });
  const env = { ...process.env, NODE_REPL_EXTERNAL_MODULE: `${directory}/repl.js` };
  assert.equal(spawnRuntimeSync(['-i'], { env, input: '6 * 7\n' }).stdout, 'external true\n');
});
