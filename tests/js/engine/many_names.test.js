// Past a few dozen names, the compiler finds variables and exports through an index.
const assert = require('node:assert/strict');
const vm = require('node:vm');
const { test } = require('../harness');

const repeatSource = (createPart, separator = '\n') =>
  Array.from({ length: 100 }, (_, index) => createPart(index)).join(separator);
const declareNames = (keyword, prefix) => repeatSource((index) => `${keyword} ${prefix}${index} = ${index};`);
const toModuleUrl = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

test('a name resolves to the innermost of many declarations', () => {
  const run = new Function(`
    ${declareNames('let', 'a')} ${declareNames('var', 'v')}
    const results = [];
    {
      let a5 = 'inner'; ${declareNames('const', 'b')}
      { let a6 = 'sibling'; }
      results.push(a5, a6, v7, (() => () => [${repeatSource((index) => `b${index}`, '+')}, a5])()());
      with ({ a8: 'with', b0: 'with' }) { ${declareNames('let', 'c')} results.push(a8, (() => b0)(), a9, c0); }
      results.push(eval('var late = 1; a5 + a10 + b11 + late'));
    }
    return [...results, a5, typeof b0];`);
  assert.deepEqual(run(), ['inner', 6, 7, [4950, 'inner'], 'with', 'with', 9, 0, 'inner10111', 5, 'undefined']);
});

test('a default value sees the parameters and not the variables of the body', () => {
  const parameters = repeatSource((index) => `p${index} = ${index}`, ',');
  const source = `let v3 = 'outer'; return (function (${parameters}, read = () => [p0, v3]) {
    ${declareNames('var', 'v')} { return [read(), p99, v3, v0]; } })();`;
  assert.deepEqual(new Function(source)(), [[0, 'outer'], 99, 3, 0]);
});

test('a private name resolves to the innermost class that has it', () => {
  const source = `return new (class { ${declareNames('', '#f')}
    read() { return new (class { #f1 = 'inner'; read(outer) { return [this.#f1, outer.#f2]; } })().read(this); }
  })().read();`;
  assert.deepEqual(new Function(source)(), ['inner', 2]);
});

test('a redeclaration among many names is a syntax error', () => {
  for (const source of [
    `${declareNames('let', 'a')} let a3;`,
    `${declareNames('let', 'a')} { var a3; }`,
    `{ ${declareNames('var', 'a')} } let a3;`,
    `(class { ${declareNames('', '#f')} #f3; })`,
    `(${repeatSource((index) => `p${index}`, ',')}, p3) => {};`,
  ]) {
    assert.throws(() => new Function(source), SyntaxError);
    assert.throws(() => new vm.Script(source), SyntaxError);
  }
});

test('a module links many imports and exports', async () => {
  const url = toModuleUrl(declareNames('export const', 'a'));
  const names = repeatSource((index) => `a${index}`, ',');
  const namespace = await import(
    toModuleUrl(`import { ${names} } from "${url}"; export * from "${url}";
      const own = 'own'; export { own as a1 }; export const sum = () => ${names.replaceAll(',', '+')};`)
  );
  assert.deepEqual([Object.keys(namespace).length, namespace.a1, namespace.a2, namespace.sum()], [101, 'own', 2, 4950]);
  await assert.rejects(import(toModuleUrl(`${declareNames('export let', 'a')} export { a4 as a3 };`)), SyntaxError);
  await assert.rejects(import(toModuleUrl(`import { ${names}, a3 } from "${url}";`)), SyntaxError);
});

test('the result of an ownKeys trap is checked for duplicate and missing keys', () => {
  const keys = repeatSource((index) => `key${index}`).split('\n');
  const target = Object.freeze(Object.fromEntries(keys.map((key) => [key, 1])));
  const listKeys = (object, result) => Reflect.ownKeys(new Proxy(object, { ownKeys: () => result }));
  assert.deepEqual(listKeys(target, keys.toReversed()), keys.toReversed());
  assert.throws(() => listKeys({}, [...keys, 'key3']), TypeError);
  assert.throws(() => listKeys(target, keys.slice(1)), TypeError);
});

test('a function with more blocks than the engine can number is refused, not miscompiled', () => {
  const source = `let total = 1; ${'{}'.repeat(65534)} { let total = 5; } { total++; } { total++; } return total;`;
  try {
    assert.equal(new Function(source)(), 3);
  } catch (error) {
    assert.match(String(error), /^SyntaxError: too many blocks in a function/);
  }
});
