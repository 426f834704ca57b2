// Input that is too large or too deep is refused within a small heap.
const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

const PRELUDE = `const DEEP = 300000, nest = (open, close = '', middle = '') => open.repeat(DEEP) + middle + close.repeat(DEEP);
  const chain = (wrap) => { let value = {}; for (let i = 0; i < 100000; i++) value = wrap(value); return value };
  const form = (body) => new Response(body, { headers: { 'content-type': 'multipart/form-data; boundary=b' } }).formData();
  async function ask(text) {
    const server = http.createServer((request) => request.resume()).listen(0, '127.0.0.1').unref();
    await events.once(server, 'listening');
    const socket = net.connect(server.address().port, '127.0.0.1').on('error', () => {});
    socket.write(text);
    throw new Error(await events.once(socket, 'data').finally(() => socket.destroy()));
  }
  const bomb = (megabytes = 2000) => Buffer.concat(Array(megabytes).fill(zlib.gzipSync(Buffer.alloc(1e6))));`;

const TOO_DEEP = /^(RangeError|SyntaxError).*stack/i;
const CASES = [
  ['JSON.parse(nest("[", "]"))', TOO_DEEP],
  ['JSON.parse(nest(\'{"a":\', "}", "1"))', TOO_DEEP],
  ['JSON.stringify(chain((a) => ({ a })))', TOO_DEEP],
  ['structuredClone(chain((a) => ({ a })))', TOO_DEEP],
  ['v8.deserialize(Buffer.from("\\xff\\x0f" + nest("A\\x01"), "latin1"))', /Unable to deserialize|stack/],
  ['v8.deserialize(Buffer.from("ff0f41ffffffff0f", "hex"))', /Unable to deserialize/],
  ['String(chain((a) => [a]))', TOO_DEEP],
  ['chain((a) => [a]).flat(Infinity)', TOO_DEEP],
  ['chain((a) => new Proxy(a, {})).missing', TOO_DEEP],
  ['eval(nest("(", ")", "1"))', TOO_DEEP],
  ['eval(nest("[", "]"))', TOO_DEEP],
  ['eval(nest("{", "}"))', TOO_DEEP],
  ['eval(nest("!", "", "1"))', TOO_DEEP],
  ['eval(nest("if (1) ", "", ";"))', TOO_DEEP],
  ['eval(nest("`${", "}`", "1"))', TOO_DEEP],
  ['eval(nest("a => ", "", "1"))', TOO_DEEP],
  ['new RegExp(nest("(?:", ")"))', TOO_DEEP],
  ['new RegExp(nest("[", "]"), "v")', TOO_DEEP],
  ['"a".repeat(2 ** 31)', /^RangeError/],
  ['Buffer.alloc(2 ** 30)', /^RangeError/],
  ['new SharedArrayBuffer(2 ** 30)', /^RangeError/],
  ['zlib.gunzipSync(bomb(70))', /Z_MEM_ERROR/],
  ['zlib.gunzipSync(bomb(), { maxOutputLength: 1e6 })', /ERR_BUFFER_TOO_LARGE/],
  ['util.promisify(zlib.gunzip)(bomb(), { maxOutputLength: 1e6 })', /ERR_BUFFER_TOO_LARGE/],
  ['ask("GET / HTTP/1.1\\r\\n" + "a: b\\r\\n".repeat(9000))', /HTTP\/1.1 431/],
  ['ask("GET /" + "a".repeat(20000))', /HTTP\/1.1 431/],
  ['form("--b\\r\\n" + nest("a: b\\r\\n") + "\\r\\n\\r\\n--b--")', /Failed to parse body/],
  ['path.matchesGlob("a", "!(a)".repeat(40))', /ERR_OUT_OF_RANGE/],
  ['path.matchesGlob("a", "{a,b}".repeat(2000))', /ERR_OUT_OF_RANGE/],
  ['path.matchesGlob("a", nest("["))', /ERR_OUT_OF_RANGE/],
];

for (const [expression, expected] of CASES) {
  test(expression, () => {
    const source = `${PRELUDE} Promise.try(() => ${expression}).catch((e) => console.log(e.name, e.code, e.message.slice(0, 40), e.message.slice(-40)))`;
    const { stdout, stderr, status, signal } = spawnRuntimeSync(['--max-old-space-size=64', '-e', source], {
      timeout: 60_000,
    });
    assert.deepEqual([status, signal, stderr], [0, null, '']);
    assert.match(stdout, expected);
  });
}

test('a long chain of objects is freed', () => {
  const wrappers = ['({ a })', '() => a', 'new Map([[a, a]])', 'Promise.resolve([a])', 'new Proxy(a, {})'];
  const source = `${PRELUDE} ${wrappers.map((wrapper) => `chain((a) => ${wrapper}); gc();`).join('')} "freed"`;
  assert.equal(spawnRuntimeSync(['--expose-gc', '-p', source]).stdout, 'freed\n');
});

test('a port that holds a port, and so on, closes', () => {
  const source = `let { port1: outer } = new MessageChannel();
    for (let i = 0; i < 20000; i++) {
      const { port1, port2 } = new MessageChannel();
      port2.postMessage(0, [outer]);
      outer = port1;
    }
    outer.close() ?? 'closed'`;
  assert.equal(spawnRuntimeSync(['--stack-size=1', '-p', source]).stdout, 'closed\n');
});
