const assert = require('node:assert/strict');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

function output(files, ...args) {
  const { stdout, stderr } = spawnRuntimeSync(args, { cwd: createTempDirectory(files) });
  return stdout.trim() || stderr;
}

const withHooks = (hooks, main) =>
  output(
    {
      'hooks.mjs': hooks,
      'main.mjs': `import { register } from 'node:module'; ${main}`.replace('HOOKS', "'./hooks.mjs', import.meta.url"),
    },
    'main.mjs',
  );

const SHOUT = `export async function load(url, context, next) {
  if (!url.endsWith('.shout')) return next(url);
  const { source } = await next(url, { format: 'module' });
  return { format: 'module', source: source.toString().toLowerCase() };
}`;

test('hooks turn the script and its imports into JavaScript', () => {
  const files = {
    'hooks.mjs': SHOUT,
    'setup.mjs': "import { register } from 'node:module'; register('./hooks.mjs', import.meta.url)",
    'main.shout': "IMPORT N FROM './N.SHOUT'; CONSOLE.LOG(N, IMPORT.META.MAIN)",
    'n.shout': 'EXPORT DEFAULT 42',
  };
  assert.equal(output(files, '--import', './setup.mjs', 'main.shout'), '42 true');
  assert.equal(output(files, '--loader', './hooks.mjs', 'main.shout'), '42 true');
});

test('a CommonJS script is still the main module', () => {
  const files = { 'hooks.mjs': SHOUT, 'main.js': 'console.log(require.main === module)' };
  assert.equal(output(files, '--experimental-loader=./hooks.mjs', 'main'), 'true');
});

test('import() lets the loop turn while a hook waits for this thread', () => {
  const hooks = `let port;
    export const initialize = (data) => { port = data };
    export const resolve = (specifier) => new Promise((resolve) => {
      port.once('message', (url) => resolve({ url, shortCircuit: true }));
      port.postMessage(specifier);
    });`;
  const main = `const { port1, port2 } = new MessageChannel();
    register(HOOKS, { data: port2, transferList: [port2] });
    port1.once('message', (name) => port1.postMessage('data:text/javascript,export default "' + name + '"'));
    console.log((await import('asked')).default);`;
  assert.equal(withHooks(hooks, main), 'asked');
});

test('import.meta.resolve waits for the hooks', () => {
  const hooks = "export const resolve = async (name) => ({ url: 'own:' + name, shortCircuit: true })";
  assert.equal(withHooks(hooks, "register(HOOKS); console.log(import.meta.resolve('x'))"), 'own:x');
});

test('a hook that fails, ends the chain unasked or never answers gives an error', () => {
  const hooks = `export async function resolve(name, context, next) {
    if (name === 'throws') throw Object.assign(new TypeError('no'), { code: 'OWN' });
    if (name === 'silent') return { url: 'node:fs' };
    return name === 'never' ? new Promise(() => {}) : next(name);
  }`;
  const main = `register(HOOKS);
    for (const name of ['throws', 'silent', './absent.js']) await import(name).catch((e) => console.log(e.code));
    try { import.meta.resolve('never') } catch (e) { console.log(e.code) }`;
  assert.deepEqual(withHooks(hooks, main).split('\n'), [
    'OWN',
    'ERR_LOADER_CHAIN_INCOMPLETE',
    'ERR_MODULE_NOT_FOUND',
    'ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED',
  ]);
});

test('process.exit in a hook ends the process', () => {
  assert.equal(spawnRuntimeSync(['--loader', 'data:text/javascript,process.exit(5)', '-e', '0']).status, 5);
});

test('synchronous hooks see an imported CommonJS file once', () => {
  const files = {
    'n.cjs': 'exports.n = 1',
    'main.mjs': `import { registerHooks } from 'node:module';
      registerHooks({ load: (url, _, next) => ({ ...next(url), source: next(url).source + '; exports.n++' }) });
      console.log((await import('./n.cjs')).n)`,
  };
  assert.equal(output(files, 'main.mjs'), '2');
});

test('a hook that misuses its next function is named', () => {
  const hooks = 'export const resolve = (specifier, context, next) => next(specifier, 5)';
  const cwd = createTempDirectory({ 'careless.mjs': hooks, 'main.mjs': '' });
  const { stderr } = spawnRuntimeSync(['--loader', './careless.mjs', 'main.mjs'], { cwd });
  assert.match(stderr, /careless\.mjs 'resolve' hook's nextResolve\(\) context/);
});

test('require.resolve goes through the hooks in a module whose source they supplied', () => {
  const files = {
    'hooks.mjs': `import { readFileSync } from 'node:fs';
      export const resolve = (specifier, _context, next) => next(specifier.replace('old.cjs', 'new.cjs'));
      export const load = async (url, context, next) => ({ ...(await next(url, context)), source: readFileSync(new URL(url)) });`,
    'main.cjs': 'console.log(require.resolve("./old.cjs") === __dirname + "/new.cjs", require.resolve("fs"))',
    'old.cjs': '',
    'new.cjs': '',
  };
  assert.equal(output(files, '--loader', './hooks.mjs', 'main.cjs'), 'true node:fs');
});
