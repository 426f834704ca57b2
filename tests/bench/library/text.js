const assert = require('node:assert');
const path = require('node:path');
const querystring = require('node:querystring');
const util = require('node:util');

module.exports = ({ job }) => {
  const reading = (id) => ({ id, name: `sensor ${id}`, on: true, values: [1.5, 2, 3], place: { room: 'hall' } });
  const readings = (count) => Array.from({ length: count }, (_, id) => reading(id));
  const sizes = { small: 1, large: 500 };

  // Standard output carries the results, so these write to standard error.
  job('console text', {}, () => () => console.error('sensor %s is at %d', 'hall', 21));
  job('console object', {}, () => console.error.bind(console, reading(1)));
  job('util inspect', sizes, (count) => util.inspect.bind(util, readings(count), { maxArrayLength: null }));
  job('util deepStrictEqual', sizes, (count) => assert.deepStrictEqual.bind(assert, readings(count), readings(count)));
  job('util structuredClone', sizes, (count) => structuredClone.bind(globalThis, readings(count)));

  const query = (count) => Array.from({ length: count }, (_, i) => `key${i}=a%20value+${i}`).join('&');
  const pairs = { small: 3, large: 1000 };
  job('url parse', {}, () => () => new URL('https://user@example.com:8080/a/b/../c?d=e#f').pathname);
  job('url URLSearchParams', pairs, (count) => {
    const text = query(count);
    return () => new URLSearchParams(text).toString();
  });
  job('url querystring', pairs, (count) => {
    const text = query(count);
    return () => querystring.stringify(querystring.parse(text));
  });
  job('path join', {}, () => () => path.join('/var/lib', '../log', 'app', 'today.txt'));
  job('path parse', {}, () => () => path.parse('/var/log/app/today.txt'));
};
