const vm = require('node:vm');
const { createList } = require('./inputs');

let sourceCount = 0;
// A new source each time defeats a cache of compiled code.
const makeUnique = (source) => `${source}\n// ${process.pid} ${sourceCount++}`;
const repeatSource = (count, createPart, separator = '\n') => createList(count, createPart).join(separator);

// V8 compiles a function on its first call, so the sources call what they define.
const FUNCTION_BODIES = {
  'var declarations': (count) => repeatSource(count, (i) => `var v${i} = ${i}; v${i}++;`),
  'let declarations': (count) => repeatSource(count, (i) => `let v${i} = ${i}; v${i}++;`),
  'functions and constants': (count) =>
    repeatSource(count, (i) => `const v${i} = ${i}; function f${i}() { return v${i}; } f${i}();`),
  'one closure over many names': (count) =>
    `${repeatSource(count, (i) => `let v${i} = ${i};`)} (() => () => { ${repeatSource(count, (i) => `v${i}++;`)} })()();`,
  'globals beside many names': (count) => repeatSource(count, (i) => `let v${i} = Math.PI;`),
  'sibling blocks': (count) => repeatSource(count, (i) => `{ let v = ${i}; v++; }`),
  'blocks beside many names': (count) => repeatSource(count, (i) => `let v${i} = 0; if (v${i}) { let w = v0; w++; }`),
  'functions in blocks': (count) => repeatSource(count, (i) => `{ function f${i}() {} f${i}(); }`),
  loops: (count) => repeatSource(count, () => 'for (let i = 0; i < 1; i++) { if (i) break; }'),
  'try statements': (count) => repeatSource(count, () => 'try { Math.abs(1); } catch (error) {} finally {}'),
  'switch cases': (count) => `switch (Math.PI) { ${repeatSource(count, (i) => `case ${i}: Math.abs(${i}); break;`)} }`,
  'conditional statements': (count) => `let v = 0; ${repeatSource(count, (i) => `if (v === ${i}) v++; else v--;`)}`,
  'logical operands': (count) => `let v = -1; return ${repeatSource(count, (i) => `v === ${i}`, ' || ')};`,
  parameters: (count) => `(function (${repeatSource(count, (i) => `p${i}`, ',')}) { 'use strict'; return p0; })();`,
  'destructured names': (count) => `const { ${repeatSource(count, (i) => `v${i}`, ',')} } = {};`,
  'object properties': (count) => `return { ${repeatSource(count, (i) => `key${i}: ${i}`, ',')} };`,
  'array elements': (count) => `return [${repeatSource(count, (i) => `[${i}.5, 'text${i}']`, ',')}];`,
  'class methods': (count) => `return class { ${repeatSource(count, (i) => `m${i}() {}`)} };`,
  'class fields': (count) => `return new (class { ${repeatSource(count, (i) => `f${i} = ${i};`)} })();`,
  'private fields': (count) => `return new (class { ${repeatSource(count, (i) => `#f${i} = ${i};`)} })();`,
  classes: (count) => repeatSource(count, (i) => `class C${i} { m() {} }`),
  'template substitutions': (count) => `let v = 1; return \`${repeatSource(count, () => '${v}')}\`;`,
  'one long line': (count) => repeatSource(count, (i) => `Math.abs(${i});`, ''),
  'eval beside many names': (count) => `${repeatSource(count, (i) => `let v${i} = ${i};`)} eval('v0');`,
};
const SCRIPTS = {
  'global variables': (count) => repeatSource(count, (i) => `var v${i} = ${i};`),
  'global constants and functions': (count) =>
    repeatSource(count, (i) => `const v${i} = ${i}; function f${i}() { return v${i}; } f${i}();`),
};
const toModuleUrl = (source) => `data:text/javascript,${encodeURIComponent(makeUnique(source))}`;
const createExports = (count) => repeatSource(count, (i) => `export const v${i} = ${i};`);
const createNameList = (count) => repeatSource(count, (i) => `v${i}`, ',');
const MODULES = {
  exports: createExports,
  'exported functions': (count) => repeatSource(count, (i) => `export function f${i}() { return f0; } f${i}();`),
  imports: (count) => `import { ${createNameList(count)} } from "${toModuleUrl(createExports(count))}";`,
  're-exports': (count) => `export { ${createNameList(count)} } from "${toModuleUrl(createExports(count))}";`,
  'export star': (count) => `export * from "${toModuleUrl(createExports(count))}";`,
};

const createGroups = (prefix, sources, runSource) =>
  Object.entries(sources).map(([name, createInput]) => ({
    prefix,
    size: 5000,
    createInput,
    operations: { [name]: runSource },
  }));

module.exports = [
  ...createGroups('compile', FUNCTION_BODIES, (source) => new Function(makeUnique(source))()),
  ...createGroups('compile', SCRIPTS, (source) => vm.runInNewContext(makeUnique(source))),
  ...createGroups('compile module', MODULES, (source) => import(toModuleUrl(source))),
];
