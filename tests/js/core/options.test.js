const assert = require('node:assert/strict');
const fs = require('node:fs');
const { spawnSync } = require('node:child_process');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const printed = (args, options) => spawnRuntimeSync(args, options).stdout.trim();

test('the version names mote, except through a link named node', () => {
  assert.equal(printed(['-v']), `mote ${process.versions.mote} (Node.js ${process.version})`);
  for (const name of ['node', 'nodejs']) {
    const link = `${createTempDirectory()}/${name}`;
    fs.symlinkSync(process.execPath, link);
    assert.equal(spawnSync(link, ['-v'], { encoding: 'utf8' }).stdout, `${process.version}\n`);
  }
});

test('the process describes itself as Node.js 26', () => {
  assert.match(process.version, /^v26\.\d+\.\d+$/);
  assert.deepEqual([`v${process.versions.node}`, process.versions.modules], [process.version, '147']);
  assert.ok(process.release.headersUrl.endsWith(`/node-${process.version}-headers.tar.gz`));
});

test('the last of a repeated option wins, and the command line beats NODE_OPTIONS', () => {
  const env = { NODE_OPTIONS: '--stack-trace-limit=1 --title "a b"' };
  const args = [
    '--stack-trace-limit=2',
    '--stack_trace_limit',
    '3',
    '-p',
    '[Error.stackTraceLimit, process.title].join()',
  ];
  assert.equal(printed(args, { env }), '3,a b');
});

test('a script may be named help, or follow --', () => {
  const cwd = createTempDirectory({ help: 'console.log("ran")', '-x': 'console.log(process.argv.slice(2))' });
  assert.equal(printed(['help'], { cwd }), 'ran');
  assert.equal(printed(['--', '-x', '--y'], { cwd }), "[ '--y' ]");
  assert.match(printed(['-h']), /--env-file/);
});

test('what cannot be done exits 9 and says why', () => {
  for (const [args, message, env] of [
    [['--inspect-brk=9229'], /--inspect-brk is not supported/],
    [['--unhandled-rejections=maybe'], /invalid value/],
    [['--stack-size=big'], /--stack-size/],
    [['--env-file=missing'], /missing: not found/],
    [['-e', '1'], /-p is not allowed in NODE_OPTIONS/, { NODE_OPTIONS: '-p 1' }],
  ]) {
    const { status, stderr } = spawnRuntimeSync(args, { env });
    assert.equal(status, 9);
    assert.match(stderr, message);
  }
});

test('--env-file reads files as people save them, and the real environment wins', () => {
  const text = '\ufeffA=1 # one\r\nexport B="x\\ny"\r\nC=\'two\r\nlines\'\r\nD=file\r\nNODE_OPTIONS=--expose-gc\r\n';
  const cwd = createTempDirectory({ 'réglages.env': text });
  const source = 'JSON.stringify([..."ABCD"].map((name) => process.env[name]).concat(typeof gc))';
  const values = printed(['--env-file=réglages.env', '-p', source], { cwd, env: { D: 'real' } });
  assert.deepEqual(JSON.parse(values), ['1', 'x\ny', 'two\nlines', 'real', 'function']);
});

test('each mode of --unhandled-rejections has its status', () => {
  const statuses = ['throw', 'strict', 'warn', 'warn-with-error-code', 'none'].map(
    (mode) => spawnRuntimeSync([`--unhandled-rejections=${mode}`, '-e', 'Promise.reject(1)']).status,
  );
  assert.deepEqual(statuses, [1, 1, 0, 1, 0]);
});

test('warning flags', () => {
  const warn = (...flags) =>
    spawnRuntimeSync([...flags, '-e', 'process.emitWarning("old", "DeprecationWarning", "X1")']);
  assert.match(warn().stderr, /\[X1\] DeprecationWarning: old/);
  for (const flag of ['--no-warnings', '--no-deprecation', '--disable-warning=X1']) assert.equal(warn(flag).stderr, '');
  assert.equal(warn('--throw-deprecation').status, 1);
});

test('MOTE_LOG traces start-up and resolution', () => {
  const cwd = createTempDirectory({ 'a.js': '' });
  assert.match(
    spawnRuntimeSync(['-e', 'require("./a")'], { cwd, env: { MOTE_LOG: 'debug' } }).stderr,
    /start at[^]*require\('\.\/a'\).*a\.js/,
  );
});

test('options of older Node.js releases do not stop a program', () => {
  const words = ['--openssl-legacy-provider', '--no-strip-types', '--experimental-specifier-resolution', 'node'];
  assert.equal(spawnRuntimeSync([...words, '-p', '1']).stdout, '1\n');
  assert.equal(spawnRuntimeSync(['--strip-types', '-p', '1']).status, 9);
});

test('--check uses the wrapper that a preloaded module set', () => {
  const cwd = createTempDirectory({ 'bare.js': 'module.constructor.wrapper = ["", ""]', 'main.js': 'return' });
  assert.deepEqual(
    [[], ['-r', './bare.js']].map((words) => spawnRuntimeSync([...words, '-c', 'main.js'], { cwd }).status),
    [0, 1],
  );
});

test('--no-addons refuses addons, and makes packages choose their fallback', () => {
  const cwd = createTempDirectory({
    'node_modules/dual/package.json': '{ "exports": { "node-addons": "./native.js", "default": "./plain.js" } }',
    'node_modules/dual/native.js': 'module.exports = "native"',
    'node_modules/dual/plain.js': 'module.exports = "plain"',
  });
  assert.equal(printed(['-p', 'require("dual")'], { cwd }), 'native');
  assert.equal(printed(['--no-addons', '-p', 'require("dual")'], { cwd }), 'plain');
  assert.match(
    spawnRuntimeSync(['--no-addons', '-e', 'process.dlopen(module, "x.node")']).stderr,
    /ERR_DLOPEN_DISABLED/,
  );
});

test('the heap limit may be a share of the memory, which beats a size', () => {
  const source = 'require("v8").getHeapStatistics().heap_size_limit';
  const limit = (percent) =>
    printed([`--max-old-space-size-percentage=${percent}`, '--max-old-space-size=64', '-p', source]);
  assert.ok(Math.abs(limit('1') / limit('0.5') - 2) < 0.01);
  for (const percent of ['0', '100.1', '-1', '5%', '.']) {
    assert.equal(spawnRuntimeSync([`--max-old-space-size-percentage=${percent}`, '-e', '0']).status, 9);
  }
});

test('allowedNodeEnvironmentFlags has all that NODE_OPTIONS takes, by any name', () => {
  const known = [
    '--experimental-loader',
    'tls-min-v1.2',
    '--max_semi_space_size=4',
    '--perf-prof',
    '--perf-',
    '--eval',
  ];
  assert.deepEqual(
    known.map((flag) => process.allowedNodeEnvironmentFlags.has(flag)),
    [true, true, true, true, false, false],
  );
});

test('the constructor of fs.Stats warns when it is called, and not when it is tested against', () => {
  const warned = (source) => spawnRuntimeSync(['-e', source]).stderr.includes('DEP0180');
  assert.equal(warned('assert(fs.statSync(".") instanceof fs.Stats)'), false);
  assert.equal(warned('new fs.Stats()'), true);
});

test('NODE_PRESERVE_SYMLINKS and NODE_PRESERVE_SYMLINKS_MAIN set their options, also for a worker', () => {
  const cwd = createTempDirectory({ 'real.js': 'console.log(require("path").basename(__filename))' });
  fs.symlinkSync('real.js', `${cwd}/link.js`);
  const args = ['-e', 'require("./link.js")'];
  const env = { NODE_PRESERVE_SYMLINKS: '1' };
  assert.equal(printed(args, { cwd, env }), 'link.js');
  assert.equal(printed(args, { cwd, env: { NODE_PRESERVE_SYMLINKS: '0' } }), 'real.js');
  assert.equal(printed(['--no-preserve-symlinks', ...args], { cwd, env }), 'real.js');
  assert.equal(printed(['link.js'], { cwd, env }), 'real.js');
  assert.equal(printed(['link.js'], { cwd, env: { NODE_PRESERVE_SYMLINKS_MAIN: '1' } }), 'link.js');
  const source = `new worker_threads.Worker('${args[1]}', { eval: true, env: ${JSON.stringify(env)} })`;
  assert.equal(printed(['-e', source], { cwd }), 'link.js');
});

test('options remove the WebSocket and navigator globals', () => {
  const source = "['WebSocket', 'CloseEvent', 'navigator', 'Navigator'].filter((name) => name in globalThis).join()";
  assert.equal(printed(['--no-experimental-websocket', '-p', source]), 'navigator,Navigator');
  assert.equal(printed(['--no-experimental-global-navigator', '-p', source]), 'WebSocket,CloseEvent');
  const env = { NODE_OPTIONS: '--no-experimental-websocket --no-experimental-global-navigator' };
  assert.equal(printed(['--experimental-websocket', '-p', source], { env }), 'WebSocket,CloseEvent');
});

test('--use-strict applies to scripts, and not to CommonJS modules', () => {
  const isStrict = '(function () { return this === undefined })()';
  const cwd = createTempDirectory({ 'a.js': `module.exports = ${isStrict}` });
  const source = `import('os'); [${isStrict}, vm.runInNewContext('${isStrict}'), require('./a.js')].join()`;
  assert.equal(printed(['--use-strict', '-p', source], { cwd }), 'true,true,false');
  assert.equal(spawnRuntimeSync(['-e', '0'], { env: { NODE_OPTIONS: '--use-strict' } }).status, 9);
});
