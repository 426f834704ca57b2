// Runs test262 tests on mote or Node, each in a new realm, as the suite's INTERPRETING.md specifies.
// It reads the tests' metadata from stdin, and prints a line of JSON for each: null, or why the test failed.

const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const { createAgentHost } = require('./agents');

const suite = path.resolve(process.argv[2]);
const harnessScripts = new Map();
/** Without Atomics, a test uses no timer or thread, so it is complete once the promise jobs have run. */
const ATOMICS_TIMEOUT_MS = 60_000;

function getHarnessScript(name) {
  const filename = path.join(suite, 'harness', name);
  if (!harnessScripts.has(name))
    harnessScripts.set(name, new vm.Script(fs.readFileSync(filename, 'utf8'), { filename }));
  return harnessScripts.get(name);
}

function createRealm(print, agent) {
  const global = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  const $262 = Object.assign(new global.Object(), {
    global,
    agent,
    gc: globalThis.gc,
    createRealm: () => createRealm(print, agent).$262,
    detachArrayBuffer(buffer) {
      if (!buffer.detached) structuredClone(buffer, { transfer: [buffer] });
    },
    evalScript(source) {
      let script;
      try {
        script = new vm.Script(source);
      } catch (error) {
        throw new global.SyntaxError(error.message);
      }
      return script.runInContext(global, { displayErrors: false });
    },
  });
  for (const [name, value] of Object.entries({ $262, print, setTimeout })) {
    Object.defineProperty(global, name, { value, writable: true, configurable: true });
  }
  return global;
}

/** Loads the modules of one test, all of which are in `directory`. */
function createLoader(context, directory) {
  const modules = new Map();
  const linkedModules = new Set();
  const parsers = {
    json: (bytes) => context.JSON.parse(bytes.toString()),
    text: (bytes) => bytes.toString(),
  };

  function compileModule(identifier, type) {
    const bytes = fs.readFileSync(identifier);
    if (type === undefined) {
      return new vm.SourceTextModule(bytes.toString(), { context, identifier, importModuleDynamically });
    }
    const value = parsers[type](bytes);
    const module = new vm.SyntheticModule(['default'], () => module.setExport('default', value), { context });
    return module;
  }

  function loadModule(specifier, attributes) {
    const identifier = path.resolve(directory, specifier);
    const key = `${attributes?.type} ${identifier}`;
    if (!modules.has(key)) modules.set(key, compileModule(identifier, attributes?.type));
    return modules.get(key);
  }

  function linkRequests(module) {
    if (linkedModules.has(module) || !module.moduleRequests) return;
    linkedModules.add(module);
    const dependencies = module.moduleRequests.map((request) => loadModule(request.specifier, request.attributes));
    module.linkRequests(dependencies);
    dependencies.forEach(linkRequests);
  }

  function linkModule(module) {
    if (module.status !== 'unlinked') return;
    linkRequests(module);
    module.instantiate();
  }

  async function importModuleDynamically(specifier, _referrer, attributes) {
    await null; // The importer may still be evaluating.
    const module = loadModule(specifier, attributes);
    linkModule(module);
    await module.evaluate();
    return module;
  }

  return { loadModule, linkModule, importModuleDynamically };
}

function describeError(error) {
  try {
    return String(error).slice(0, 300);
  } catch {
    return 'a value that has no string form';
  }
}

/** Returns why `test` fails when `prologue` precedes its source, or null. */
async function runVariant(test, prologue, agent) {
  const { flags, negative } = test;
  const filename = path.join(suite, 'test', test.name);
  const printed = Promise.withResolvers();
  const context = createRealm((text) => /^Test262:Async/.test(text) && printed.resolve(text), agent);
  const loader = createLoader(context, path.dirname(filename));
  const usesAtomics = test.features.some((feature) => feature.startsWith('Atomics'));
  const waitFor = (promise) =>
    new Promise((resolve, reject) => {
      const expire = () => reject(new Error('the test did not complete'));
      const timer = usesAtomics ? setTimeout(expire, ATOMICS_TIMEOUT_MS) : void setImmediate(expire);
      Promise.prototype.then.call(promise, resolve, reject).finally(() => clearTimeout(timer));
    });

  let phase = 'harness';
  try {
    const includes = [
      'assert.js',
      'sta.js',
      ...(flags.includes('async') ? ['doneprintHandle.js'] : []),
      ...test.includes,
    ];
    if (!flags.includes('raw')) for (const name of new Set(includes)) getHarnessScript(name).runInContext(context);
    phase = 'parse';
    if (flags.includes('module')) {
      const module = loader.loadModule(filename);
      phase = 'resolution';
      loader.linkModule(module);
      phase = 'runtime';
      await waitFor(module.evaluate());
    } else {
      const { importModuleDynamically } = loader;
      const script = new vm.Script(prologue + fs.readFileSync(filename, 'utf8'), { filename, importModuleDynamically });
      phase = 'runtime';
      script.runInContext(context, { displayErrors: false });
    }
    const outcome = flags.includes('async') ? await waitFor(printed.promise) : undefined;
    if (outcome?.startsWith('Test262:AsyncTestFailure')) return outcome;
  } catch (error) {
    const isExpected = phase === negative?.phase && error?.constructor?.name === negative.type;
    return isExpected ? null : `${phase}: ${describeError(error)}`;
  }
  return negative ? `expected a ${negative.type} in the ${negative.phase} phase` : null;
}

async function runTest(test) {
  const hasFlag = (flag) => test.flags.includes(flag);
  const prologues = [];
  if (!hasFlag('onlyStrict')) prologues.push('');
  if (!['noStrict', 'module', 'raw'].some(hasFlag)) prologues.push('"use strict";\n');
  for (const prologue of prologues) {
    using agent = createAgentHost();
    const failure = await runVariant(test, prologue, agent);
    if (failure !== null) return `${prologue && 'strict mode, '}${failure}`.replace(/\s+/g, ' ');
  }
  return null;
}

async function main() {
  for (const test of JSON.parse(fs.readFileSync(0, 'utf8'))) {
    fs.writeSync(1, `${JSON.stringify(await runTest(test))}\n`);
    await new Promise(setImmediate);
  }
  process.exit();
}

// The language does not make an unhandled rejection an error, and many tests have one.
process.on('unhandledRejection', () => {});
main();
