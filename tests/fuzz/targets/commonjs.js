// The export lexer reports only tokens of the source, whatever its line ends. The input is the source, as UTF-8.

const assert = require('node:assert/strict');

const { scanExports } = internalBinding('modules');

function check(input) {
  const source = input.toString().replaceAll('\r', '\n');
  const result = scanExports(source);
  for (const token of result.flat()) assert.ok(token !== '' && source.includes(token));
  const variant = scanExports(`\ufeff/* exports.a = 1 */\n${source}`.replaceAll('\n', '\r\n'));
  assert.equal(variant.join('|').replaceAll('\r', ''), result.join('|'));
}

module.exports = {
  check,
  seeds: [
    'exports.a = 1; module.exports["b"] = /[/]/ / 2; // c\nif (a) /`/; `${{ a: `b` }}`; a++ / 2',
    'module.exports = { a, b: c, "d": e, ...f, ...require("g"), get h() {} }; __exportStar(require("i"))',
    'Object.defineProperty(exports, "a", { enumerable: true, get: function () { return b.c; } });',
    `var a = _interopRequireWildcard(require('a'));
     Object.keys(a).forEach(function (k) {
       if (k === 'default' || k === '__esModule') return;
       if (k in exports && exports[k] === a[k]) return;
       exports[k] = a[k];
     });`,
    `Object.keys(a).forEach(function (k) {
       if (k !== 'default' && !a.hasOwnProperty(k))
         Object.defineProperty(exports, k, { enumerable: true, get() { return a[k] } })
     })`,
  ],
  dictionary: ['import ', 'export ', 'value:', '\xc2\xa0', '\xe2\x80\xa8', '/*', '*/', '#!'],
};
