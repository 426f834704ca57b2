// The project's own parsers, on well-formed input that is made at random and on damaged copies of it.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const { matchesGlob } = require('node:path');
const { createHistogram, importHistogram } = require('node:perf_hooks');
const { parseEnv } = require('node:util');
const v8 = require('node:v8');
const { test, createTempDirectory } = require('../harness');
const clonable = require('./clonable');
const { repeat } = require('./random');

const fuzz = (name, count, body) => test(name, () => repeat(count, name, body));

fuzz('env files', 300, (random) => {
  const pairs = random.list(4, (_, index) => [`K${index}`, random.text(['a', ' ', '#', '=', '\n', 'é', '😀'], 6)]);
  const lines = pairs.map(([name, value]) => {
    const quote = random.pick(['"', "'", '`']);
    return `${random.pick(['', 'export ', '# note\n'])}${name}=${quote}${value}${quote}${random.pick(['', ' # note'])}`;
  });
  const text = lines.join(random.pick(['\n', '\r\n', '\n\n']));
  assert.deepEqual({ ...parseEnv(text) }, Object.fromEntries(pairs));
  const noise = random.text(['"', "'", '=', '\n', '\r', '\u2003', '\u0085', '\ufeff', 'é', '#', 'export '], 9);
  for (const name of Object.keys(parseEnv(noise + random.damage(Buffer.from(text))))) assert.match(name, /^[^=\n]+$/);
});

fuzz('serialized values', 500, (random) => {
  const bytes = random.damage(v8.serialize(clonable(random, 2)));
  try {
    v8.deserialize(bytes);
  } catch (error) {
    // A pattern, a length or a host object may also be refused by the code that it goes to.
    const isRefusal =
      /^Unable to deserialize/.test(error.message) || /^(SyntaxError|RangeError|TypeError: readHost)/.test(error);
    assert.ok(isRefusal, `${bytes.toString('hex')}: ${error.stack}`);
  }
});

fuzz('histogram exports', 300, (random) => {
  const histogram = createHistogram({ highest: 2 ** (8 + random.below(40)), figures: 2, halfLife: random.below(3) });
  random.list(6, () => histogram.record(random.below(2 ** random.below(30))));
  const bytes = histogram.export();
  assert.deepEqual(importHistogram(bytes).export(), bytes);
  let imported;
  try {
    imported = importHistogram(random.damage(bytes));
  } catch (error) {
    return assert.equal(error.code, 'ERR_INVALID_ARG_VALUE');
  }
  assert.equal(importHistogram(imported.export()).toJSON().count, imported.count);
});

fuzz('URL patterns', 300, (random) => {
  const source = random.text([...'/:*?+{}()[]\\#@.aé\ud800', ':a', '(.*)', '//', 'http:'], 10);
  let pattern;
  try {
    pattern = new URLPattern(source, 'http://a/');
  } catch (error) {
    return assert.equal(error.code, 'ERR_INVALID_URL_PATTERN', source);
  }
  assert.equal(pattern.test(source, 'http://a/'), pattern.exec(source, 'http://a/') !== null, source);
});

fuzz('globs', 400, (random) => {
  const name = `a${random.text(['a', 'b', 'é', '.', '%', '😀'], 5)}`;
  const ways = (letter) => [letter, '*', `[${letter}z]`, '[!z]', `{z,${letter}}`, `@(z|${letter})`, `+(${letter})`];
  const pattern = Array.from(name, (letter) => random.pick(ways(letter))).join('');
  assert.ok(matchesGlob(`x/y/${name}`, `**/${pattern}`), `${name} ${pattern}`);
  const noise = random.text([...'*?[]{}()|!@+,-^/\\.a1é\ud800\n', '[:alpha:]', '..', '**'], 14);
  assert.equal(typeof matchesGlob(name, noise), 'boolean', noise);
});

fuzz('multipart bodies', 60, async (random) => {
  const form = new FormData();
  const word = () => random.text(['a', 'é', '"', '\r\n', '--', ';', '=', ' '], 5);
  random.list(3, () =>
    random.oneIn(2) ? form.append(word(), word()) : form.append(word(), new Blob([word()]), `f${word()}`),
  );
  const sent = new Response(form);
  const bytes = Buffer.from(await sent.arrayBuffer());
  const read = (body) => new Response(body, { headers: sent.headers }).formData();
  const describe = (fields) =>
    Promise.all([...fields].map(async ([key, it]) => [key, it.name, (await it.text?.()) ?? it]));
  assert.deepEqual(await describe(await read(bytes)), await describe(form));
  await read(random.damage(bytes)).catch((error) => assert.equal(error.message, 'Failed to parse body as FormData.'));
});

const folder = createTempDirectory();
let modules = 0;

fuzz("the names of a CommonJS module's exports", 40, async (random) => {
  const noise = () => JSON.stringify(random.text([...'{}[](),"\'`/*\\\n', 'module.exports = {', '/*', 'exports.'], 8));
  const names = ['a', '$b', 'é', 'get', 'async'].filter(() => random.oneIn(2));
  const members = names.map((name) => random.pick([`${name}: value`, `'${name}': value`, `/* } */ ${name}:value`]));
  const source = random.oneIn(2)
    ? `module.exports = { ${members.join(random.pick([',', ', // {\n']))} };`
    : names.map((name) => `${random.pick([`exports.${name}`, `module.exports["${name}"]`])} = ${noise()};`).join('');
  const file = `${folder}/${modules++}.cjs`;
  fs.writeFileSync(file, `const value = [${noise()}];\n${source}`);
  const namespace = await import(file);
  for (const name of names) assert.ok(name in namespace && namespace[name] === namespace.default[name], source);
});

const REQUESTS = [
  'GET /a?b HTTP/1.1\r\nHost: a\r\nCookie: a\r\nCookie: b\r\n\r\n',
  'POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 3\r\nExpect: 100-continue\r\n\r\nabc',
  'PUT / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n3;x=y\r\nabc\r\n0\r\nSum: 1\r\n\r\n',
];

fuzz('HTTP requests, however they are cut', 100, async (random) => {
  const bytes = random.damage(Buffer.from(random.text(REQUESTS, 2)));
  const insecureHTTPParser = random.oneIn(3);
  const heads = async (pieces) => {
    const seen = [];
    const server = http.createServer({ insecureHTTPParser }, (request) => seen.push([request.url, request.rawHeaders]));
    const wire = new (require('node:stream').Duplex)({ read() {}, write: (_chunk, _encoding, done) => done() });
    server.on('clientError', () => wire.destroy()).emit('connection', wire);
    for (const piece of pieces) {
      wire.push(piece);
      await new Promise(setImmediate);
    }
    wire.destroy();
    return seen;
  };
  assert.deepEqual(await heads(random.split(bytes)), await heads([bytes]), JSON.stringify(`${bytes}`));
});

/** The messages that a WebSocket client gets from `pieces`, until it closes. */
async function messagesOf(pieces) {
  const server = net.createServer({ noDelay: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const [closed, messages] = [new Promise((resolve) => (client.onclose = resolve)), []];
  client.onmessage = ({ data }) => messages.push(data);
  const [peer] = await once(server, 'connection');
  server.close();
  const [, key] = /key: (\S+)/i.exec(await once(peer, 'data'));
  const accept = require('node:crypto').hash('sha1', `${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`, 'base64');
  peer.on('error', () => {});
  peer.write(`HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
  for (const piece of pieces) await new Promise((done) => peer.write(piece, () => setImmediate(done)));
  peer.end();
  await closed;
  return messages;
}

function frame(first, payload) {
  const length = payload.length < 126 ? [payload.length] : [126, payload.length >> 8, payload.length];
  return Buffer.from([first, ...length, ...payload]);
}

if (process.versions.openssl) {
  fuzz('WebSocket frames', 25, async (random) => {
    const texts = random.list(3, () => random.text(['a', '€', '😀', 'b'.repeat(100)], 5));
    const frames = texts.flatMap((text) =>
      random
        .split(Buffer.from(text))
        .flatMap((part, index, { length }) => [
          frame((index === length - 1 ? 0x80 : 0) | (index === 0 ? 1 : 0), part),
          ...random.list(1, () => frame(0x8a, random.bytes(5))),
        ]),
    );
    const bytes = Buffer.concat([...frames, frame(0x88, [3, 232])]);
    assert.deepEqual(await messagesOf(random.split(bytes)), texts);
    await messagesOf(random.split(random.damage(bytes)));
  });
}
