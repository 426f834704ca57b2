const assert = require('node:assert');
const { Writable } = require('node:stream');
const { test, spawnRuntimeSync } = require('../harness');

function capture(use) {
  let text = '';
  const write = (chunk, _encoding, done) => {
    text += chunk;
    done();
  };
  use(new console.Console(new Writable({ write })));
  return text;
}

test('groups indent every line', () => {
  const source =
    'console.group("a"); console.log("b\\nc", 1); console.count(); console.groupEnd(); console.log("%s", "d", "e")';
  assert.equal(spawnRuntimeSync(['-e', source]).stdout, 'a\n  b\n  c 1\n  default: 1\nd e\n');
});

test('a table lines wide characters up', () => {
  const expected = [
    '┌─────────┬────────┐',
    '│ (index) │ name   │',
    '├─────────┼────────┤',
    "│ 0       │ '温度' │",
    '└─────────┴────────┘',
    '',
  ];
  assert.equal(
    capture((out) => out.table([{ name: '温度' }])),
    expected.join('\n'),
  );
});

test('a stream that fails does not fail the program', () => {
  const broken = new Writable({ write: () => assert.fail('broken') });
  assert.doesNotThrow(() => new console.Console(broken).log('x'));
});

test('FORCE_COLOR colours a pipe', () => {
  assert.equal(spawnRuntimeSync(['-e', 'console.log(1)'], { env: { FORCE_COLOR: '1' } }).stdout, '\x1b[33m1\x1b[39m\n');
});

test('lines for a stream share one callback, so that they do not pile up', () => {
  const callbacks = new Set();
  const stream = Object.assign(new (require('node:events'))(), { write: (_, done) => callbacks.add(done) });
  const own = new console.Console(stream);
  for (let i = 0; i < 5; i++) own.log(i);
  assert.equal(callbacks.size, 1);
});
