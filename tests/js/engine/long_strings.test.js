// Long strings are ropes, slices or parts of a shared buffer, and are searched a vector at a time.
const assert = require('node:assert/strict');
const { test } = require('../harness');

test('a template and concat append and prepend to a long string', () => {
  const parts = Array.from({ length: 3000 }, (_, index) => (index === 2000 ? '東' : `<${index}>`));
  const expected = parts.join('');
  assert.equal(
    parts.reduce((text, part) => `${text}${part}`),
    expected,
  );
  assert.equal(
    parts.reduceRight((text, part) => `${part}${text}`),
    expected,
  );
  assert.equal(
    parts.reduce((text, part) => text.concat(part, '')),
    expected,
  );
  const rope = expected + expected;
  assert.deepEqual(Object.keys({ [rope]: 1 }), [[expected, expected].join('')]);
});

test('long chunks keep their order when the rope is rebalanced', () => {
  const chunks = [];
  let text = '';
  for (let index = 0; index < 500; index++) {
    const chunk = String(index).padEnd(600, '.');
    text = index % 5 ? text + chunk : chunk + text;
    chunks[index % 5 ? 'push' : 'unshift'](chunk);
  }
  assert.equal(text, chunks.join(''));
  assert.equal(text.split('.').join(''), chunks.join('').replaceAll('.', ''));
});

test('strings that extend the same string do not change each other', () => {
  const base = 'x'.repeat(9000);
  const versions = [];
  let [text, suffix] = [base, ''];
  for (let index = 0; index < 400; index++) {
    const tail = index === 300 ? '東京' : `${index},`;
    for (const branch of [text + tail, `${text}!`]) assert.equal(branch.indexOf('?'), -1);
    text += tail;
    suffix += tail;
    assert.ok(text.endsWith(tail));
    if (index % 7 === 0) [text, suffix] = [text.slice(0, -1), suffix.slice(0, -1)];
    if (index % 50 === 0) versions.push([text, suffix]);
  }
  for (const [version, expected] of versions) assert.equal(version.slice(9000), expected);

  [text, suffix] = [base, ''];
  for (let index = 0; index < 400; index++) {
    text = `${text}${index};;`.slice(0, -1);
    suffix += `${index};`;
  }
  assert.equal(text, base + suffix);
});

test('indexOf and lastIndexOf find a pattern at every offset', () => {
  for (const filler of ['a', '東']) {
    for (const pattern of ['b', 'bc', 'aba', `${filler}b${filler}`, 'b京']) {
      for (let offset = 0; offset < 40; offset++) {
        const text = filler.repeat(offset) + pattern + filler.repeat(39 - offset);
        assert.deepEqual([text.indexOf(pattern), text.lastIndexOf(pattern)], [offset, offset]);
        assert.equal(text.indexOf(pattern, offset + 1), -1);
      }
    }
  }
  assert.deepEqual(['abc'.indexOf('\u0162'), 'abc'.lastIndexOf(''), 'a'.indexOf('abc')], [-1, 3, -1]);
});

test('a pattern is found among positions that almost match', () => {
  for (const filler of ['a', '東']) {
    const pattern = `${filler.repeat(100)}b${filler.repeat(100)}`;
    for (const [before, after] of [
      [500, 500],
      [0, 500],
      [500, 0],
    ]) {
      const text = filler.repeat(before) + pattern + filler.repeat(after);
      assert.deepEqual([text.indexOf(pattern), text.lastIndexOf(pattern)], [before, before]);
    }
    assert.deepEqual([filler.repeat(999).indexOf(pattern), filler.repeat(999).lastIndexOf(pattern)], [-1, -1]);
  }
});

test('UTF-16 strings are ordered by code unit after a long common prefix', () => {
  const prefix = '東'.repeat(300);
  assert.ok(`${prefix}\u01ff` < `${prefix}\u0200`);
  assert.ok(`${prefix}\u01ff${prefix}` < `${prefix}\u0200${prefix}`);
});

test('repeat and padding end within a copy of their text', () => {
  assert.deepEqual(['ab'.repeat(0), 'ab'.repeat(3), '東'.repeat(3), 'a'.repeat(0)], ['', 'ababab', '東東東', '']);
  assert.deepEqual(['x'.padStart(8, 'abc'), 'x'.padEnd(8, 'a東c')], ['abcabcax', 'xa東ca東ca']);
  assert.deepEqual(['x'.padEnd(4, '東'), '東'.padStart(3), 'x'.padEnd(2, 'abc')], ['x東東東', '  東', 'xa']);
});

test('case conversion and escape change only their characters', () => {
  const ascii = String.fromCharCode(...Array(128).keys());
  const shiftLetters = (pattern, offset) => ascii.replace(pattern, (c) => String.fromCharCode(c.charCodeAt() + offset));
  for (let start = 60; start < 128; start++) {
    assert.equal(ascii.slice(start).toLowerCase(), shiftLetters(/[A-Z]/g, 32).slice(start));
    assert.equal(ascii.slice(0, start).toUpperCase(), shiftLetters(/[a-z]/g, -32).slice(0, start));
  }
  assert.equal(escape(ascii).replace(/%../g, ''), ascii.replace(/[^\w@*+./-]/g, ''));
  assert.equal(escape('é\u0141'), '%E9%u0141');
});

test('normalize combines a mark with the character before it', () => {
  const composed = '\u0301a \u00e9 東 \u0439 \u304c \uac01 \u1e69 end';
  const decomposed = '\u0301a e\u0301 東 \u0438\u0306 \u304b\u3099 \u1100\u1161\u11a8 s\u0323\u0307 end';
  assert.equal(composed.normalize('NFD'), decomposed);
  assert.equal(decomposed.normalize(), composed);
  assert.equal('\uac00\u11a8 \u1e61\u0323'.normalize(), '\uac01 \u1e69');
  assert.equal('\u00a0\ufb01\ud800'.normalize('NFKC'), ' fi\ud800');
  for (const form of ['nfc', 'NFC\0', '']) assert.throws(() => 'a'.normalize(form), RangeError);
  assert.throws(() => 'a'.normalize(Symbol()), TypeError);
});

test('the key list of JSON.stringify has each key once', () => {
  assert.equal(JSON.stringify({ a: 1, b: 2, 1: 3 }, ['b', 1, 'b', '1', new String('a'), 'a']), '{"b":2,"1":3,"a":1}');
  assert.equal(JSON.stringify({ a: 1 }, []), '{}');
});

test('JSON.stringify escapes UTF-16 text, and tells a cycle from a shared object', () => {
  assert.equal(JSON.stringify('東"\n\\京\u{1f600}\ud800é\x01'), '"東\\"\\n\\\\京\u{1f600}\\ud800é\\u0001"');
  const shared = {};
  assert.equal(JSON.stringify([shared, [shared]]), '[{},[{}]]');
  const createCycle = () => {
    const inner = [];
    inner.push({ inner });
    return { inner };
  };
  assert.throws(() => JSON.stringify({ toJSON: createCycle }), /circular/);
});
