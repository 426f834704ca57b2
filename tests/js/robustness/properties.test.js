// What must hold for any input.
const assert = require('node:assert/strict');
const { isUtf8 } = require('node:buffer');
const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { StringDecoder } = require('node:string_decoder');
const { fileURLToPath, pathToFileURL } = require('node:url');
const v8 = require('node:v8');
const zlib = require('node:zlib');
const { test, createTempDirectory } = require('../harness');
const clonable = require('./clonable');
const { repeat } = require('./random');

const LETTERS = ['a', 'abcdefghijklmnop', '\0', '\x7f', '\x80', 'é', '\u07ff', '€', '\ufeff', '😀', '\ud800', '\udfff'];
const property = (name, count, body) => test(name, () => repeat(count, name, body));

property('bytes come back from each codec that can hold them', 200, (random) => {
  const bytes = random.bytes(80).subarray(random.below(3));
  for (const codec of ['hex', 'base64', 'base64url', 'latin1', ...(bytes.length % 2 ? [] : ['utf16le'])]) {
    const text = bytes.toString(codec);
    assert.deepEqual([Buffer.from(text, codec), Buffer.byteLength(text, codec)], [bytes, bytes.length]);
  }
  assert.equal(atob(bytes.toString('base64')), bytes.toString('latin1'));
});

property('UTF-8 agrees with encodeURIComponent, and a short buffer gets whole characters', 200, (random) => {
  const text = random.text(LETTERS, 12);
  const bytes = Buffer.from(text);
  assert.equal(bytes.toString('latin1'), unescape(encodeURIComponent(text.toWellFormed())));
  assert.deepEqual([`${bytes}`, Buffer.byteLength(text)], [text.toWellFormed(), bytes.length]);
  const room = Buffer.alloc(random.below(bytes.length + 1));
  const written = room.subarray(0, room.write(text));
  assert.ok(isUtf8(written) && written.equals(bytes.subarray(0, written.length)) && room.length - written.length < 4);
});

property('decoding in pieces gives what decoding at once does', 200, (random) => {
  const bytes = random.damage(Buffer.from(random.text(LETTERS, 12)));
  for (const codec of ['utf8', 'utf16le', 'base64', 'hex']) {
    const decoder = new StringDecoder(codec);
    const parts = random.split(bytes).map((piece) => decoder.write(piece));
    assert.equal(parts.join('') + decoder.end(), bytes.toString(codec), `${codec} ${bytes.toString('hex')}`);
  }
  for (const label of ['utf-8', 'utf-16le']) {
    const decoder = new TextDecoder(label);
    const parts = random.split(bytes).map((piece) => decoder.decode(piece, { stream: true }));
    assert.equal(parts.join('') + decoder.decode(), decoder.decode(bytes), `${label} ${bytes.toString('hex')}`);
  }
});

property('gzip gives its input back, or notices the damage', 40, (random) => {
  const bytes = Buffer.from(random.text(LETTERS, 300));
  const packed = zlib.gzipSync(bytes, { level: random.below(10) });
  assert.deepEqual(zlib.gunzipSync(packed), bytes);
  try {
    assert.deepEqual(zlib.gunzipSync(random.damage(packed)), bytes);
  } catch (error) {
    assert.match(error.code, /^Z_/);
  }
});

const somePath = (random) => random.text(['/', '/', '/', '.', '..', 'a', 'b.c', 'é', '😀', ' ', '%41', '#', '\\'], 9);

property('a path keeps its meaning through normalize, relative, parse and a file URL', 300, (random) => {
  const [one, other] = [somePath(random), somePath(random)];
  const stack = [];
  for (const name of one.split('/')) {
    if (name === '..') stack.pop();
    else if (name !== '' && name !== '.') stack.push(name);
  }
  const absolute = `/${stack.join('/')}`;
  assert.equal(path.resolve('/', one), absolute);
  assert.equal(path.resolve('/', path.normalize(one)), absolute);
  assert.equal(path.normalize(path.normalize(one)), path.normalize(one));
  assert.equal(path.resolve(other, path.relative(other, one)), path.resolve(one));
  assert.equal(path.join(path.dirname(absolute), path.basename(absolute)), absolute);
  assert.equal(path.format(path.parse(absolute)), absolute);
  assert.equal(fileURLToPath(pathToFileURL(absolute)), absolute);
});

property('require finds the first candidate in the nearest node_modules', 25, (random) => {
  const homes = ['app/src/node_modules', 'app/node_modules', 'node_modules'];
  const candidates = homes.flatMap((home) =>
    ['thing.js', 'thing.json', 'thing/lib/main.js', 'thing/index.js', 'thing/index.json'].map(
      (end) => `${home}/${end}`,
    ),
  );
  const present = candidates.filter(() => random.oneIn(6));
  const files = Object.fromEntries(present.map((file) => [file, '0']));
  for (const main of present.filter((file) => file.endsWith('main.js'))) {
    const entry = random.pick(['lib/main', './lib/main.js', 'lib/../lib/main']);
    files[main.replace('lib/main.js', 'package.json')] = JSON.stringify({ main: entry });
  }
  const root = createTempDirectory(files);
  const resolve = () => createRequire(`${root}/app/src/from.js`).resolve('thing');
  if (present.length > 0) assert.equal(resolve(), `${root}/${present[0]}`);
  else assert.throws(resolve, { code: 'MODULE_NOT_FOUND' });
});

test('no subpath leads out of what a package exports', async () => {
  const root = createTempDirectory({
    'node_modules/p/package.json': '{ "exports": { "./*": "./open/*.js" } }',
    ...Object.fromEntries(['open/a', 'open/a/a', 'a', '../a'].map((name) => [`node_modules/p/${name}.js`, ''])),
  });
  const { resolve } = createRequire(`${root}/from.js`);
  let found = 0;
  await repeat(200, 'exports', (random) => {
    const request = `p/${random.text(['a/', '../', './', '%2e%2E/', '..\\', '..%2f', '.\t./'], 3)}a`;
    try {
      assert.match(fs.realpathSync(resolve(request)), /\/p\/open\//, request);
      found++;
    } catch (error) {
      assert.match(error.code, /^(MODULE_NOT_FOUND|ERR_INVALID_MODULE_SPECIFIER)$/, request);
    }
  });
  assert.ok(found > 0);
});

property('a clone equals its original and shares nothing with it', 150, (random) => {
  const value = clonable(random);
  for (const copy of [structuredClone(value), v8.deserialize(v8.serialize(value))]) {
    assert.deepEqual(copy, value);
    if (Object(value) === value) assert.notEqual(copy, value);
  }
});

property('no setter makes the parts of a URL disagree with its href', 300, (random) => {
  const pieces = ['/', '//', '.', '..', ':', '@', '?', '#', '\\', '%', 'a', 'é', 'c|', '[::1]', '0x1', ' ', '^', '\t'];
  const url = URL.parse(random.pick(['http://a', 'file:', 'x:', 'x://', 'x:/.//']) + random.text(pieces, 6));
  if (!url) return;
  for (let count = 0; count < 4; count++) {
    const part = random.pick([
      'protocol',
      'username',
      'password',
      'host',
      'hostname',
      'port',
      'pathname',
      'search',
      'hash',
    ]);
    url[part] = random.text([...pieces, 'file', 'http', '80'], 3);
    assert.ok(url.href.startsWith(url.protocol) && url.href.endsWith(url.hash) && url.href.includes(url.pathname));
  }
});
