// The global object that a REPL's input sees.

const { makeRequire, createStubModule } = require('internal/cjs');
const { exposeBuiltins } = require('internal/run_text');
const vm = require('node/vm');

let sources = 0;

/** @type {() => string} */
const nextSourceName = () => `REPL${++sources}`;

const define = (target, name, value) =>
  Object.defineProperty(target, name, { value, writable: true, configurable: true });

/** A realm of its own, with this one's globals as they are now, and a console that prints to the server. */
function separateContext(output) {
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  const standard = new Set(vm.runInContext('Object.getOwnPropertyNames(globalThis)', context));
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!standard.has(name))
      Object.defineProperty(context, name, {
        ...Object.getOwnPropertyDescriptor(globalThis, name),
        configurable: true,
      });
  }
  context.global = context;
  return define(context, 'console', new (require('node/console').Console)(output));
}

/** @type {(server: any) => any} */
function createContext(server) {
  const context = server.useGlobal ? globalThis : separateContext(server.output);
  const owner = createStubModule('<repl>', '<repl>');
  define(context, 'module', owner);
  define(context, 'require', makeRequire(owner));
  exposeBuiltins(context);
  return context;
}

/**
 * Defines `_` or `_error`, which follows the server's `field` until the user assigns to it.
 * @type {(server: any, name: string, field: string, flag: string) => void}
 */
function defineLastValue(server, name, field, flag) {
  const { context } = server;
  Object.defineProperty(context, name, {
    configurable: true,
    get: () => server[field],
    set(value) {
      server[field] = value;
      if (!server[flag]) server.output.write(`Expression assignment to ${name} now disabled.\n`);
      server[flag] = true;
    },
  });
}

module.exports = { nextSourceName, createContext, defineLastValue };
