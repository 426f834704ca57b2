const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

test('process.binding is a cached allow-list', () => {
  assert.equal(process.binding('constants'), process.binding('constants'));
  assert.equal(process.binding('constants').fs.O_RDONLY, 0);
  assert.ok('fs' in process.binding('natives'));
  assert.ok(process.moduleLoadList.includes('Binding natives'));
  assert.throws(() => process.binding('tasks'), /No such module: tasks/);
});

test('process.env holds strings and reaches children', () => {
  process.env.MOTE_NUMBER = 5;
  assert.equal(process.env.MOTE_NUMBER, '5');
  assert.equal(spawnSync('sh', ['-c', 'echo $MOTE_NUMBER'], { encoding: 'utf8' }).stdout, '5\n');
  delete process.env.MOTE_NUMBER;
  assert.equal('MOTE_NUMBER' in process.env, false);
});

test('an uncaught error shows its line, a caret and the stack', () => {
  const cwd = createTempDirectory({ 'a.js': '\n  null.x;' });
  const { status, stderr } = spawnRuntimeSync(['a.js'], { cwd });
  assert.equal(status, 1);
  assert.match(stderr, /a\.js:2\n {2}null\.x;\n {7}\^\n\nTypeError: .*\n {4}at .*a\.js:2:8\)/);
});

test('exit codes', () => {
  const status = (source, ...flags) => spawnRuntimeSync([...flags, '-e', source]).status;
  assert.equal(status('process.on("uncaughtException", () => { throw 2 }); throw 1'), 7);
  assert.equal(status('process.on("exit", () => { process.exitCode = 4 }); throw 1'), 4);
  assert.equal(status('await new Promise(() => {})'), 13);
  assert.throws(() => (process.exitCode = 2n), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.equal(
    spawnRuntimeSync(['--abort-on-uncaught-exception', '-e', 'throw 1'], { cwd: createTempDirectory() }).signal,
    'SIGABRT',
  );
});

test('a signal has its usual effect as soon as its last listener goes', () => {
  const source = 'const f = () => {}; process.on("SIGINT", f).off("SIGINT", f).kill(process.pid, "SIGINT"); for (;;);';
  assert.equal(spawnRuntimeSync(['-e', source]).signal, 'SIGINT');
});

test('a callback that throws does not lose those after it', () => {
  const source = `process.on('uncaughtException', (e) => console.log('caught', e));
    for (const defer of [process.nextTick, queueMicrotask]) { defer(() => { throw defer.name }); defer(() => console.log('next')) }
    const timer = () => { setImmediate(() => { throw 'immediate' }); setImmediate(() => console.log('next')); throw 'timer' };
    setImmediate(setTimeout, timer)`;
  const expected = 'caught nextTick,next,caught queueMicrotask,next,caught timer,caught immediate,next,';
  assert.equal(spawnRuntimeSync(['-e', source]).stdout.replaceAll('\n', ','), expected);
});

test('recursion is about as deep under a small system stack, and --stack-size is clamped', () => {
  const source = 'let n = 0; try { (function f() { n++; f() })() } catch (e) { console.log(e.name, n) }';
  const depth = (flags) => {
    const { stdout } = spawnSync('sh', ['-c', `ulimit -s 1024; "$0" ${flags} -e "$1"`, process.execPath, source], {
      encoding: 'utf8',
    });
    assert.match(stdout, /^RangeError /);
    return Number(stdout.split(' ')[1]);
  };
  assert.ok(depth('') >= 9000);
  assert.ok(depth('--stack-size=1') > 100);
  assert.ok(depth('--stack-size=2000') > 1.5 * depth(''));
});

test('execve replaces the program and keeps the process', () => {
  const source = "console.log(process.pid); process.execve('/bin/sh', ['sh', '-c', 'echo $$ $WORD'], { WORD: 'é' })";
  assert.match(spawnRuntimeSync(['-e', source]).stdout, /^(\d+)\n\1 é\n$/);
  assert.throws(() => process.execve('/no/such/program'), {
    code: 'ENOENT',
    errno: 2,
    syscall: 'execve',
    message: "ENOENT, No such file or directory '/no/such/program'",
  });
  assert.throws(() => process.execve('/bin/sh', ['a\0b']), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('cwd follows chdir, and outlives the folder', () => {
  const folder = require('../harness').createTempDirectory();
  const source = 'process.cwd(); process.chdir(process.argv[1]); fs.rmdirSync(process.cwd()); process.cwd()';
  assert.equal(spawnRuntimeSync(['-p', source, folder]).stdout, `${folder}\n`);
});

test('a report names glibc only where that is loaded', () => {
  const { header, sharedObjects, javascriptStack } = process.report.getReport(new RangeError('here'));
  assert.equal(
    'glibcVersionRuntime' in header,
    sharedObjects.some((path) => /libc(?:\.so\.6|-[\d.]+\.so)$/.test(path)),
  );
  assert.equal(header.processId, process.pid);
  assert.equal(javascriptStack.message, 'RangeError: here');
});

test('--pending-deprecation warns of an environment value that is converted to a string', () => {
  const getWarnings = (flags, value) => spawnRuntimeSync([...flags, '-e', `process.env.NAME = ${value}`]).stderr;
  assert.match(getWarnings(['--pending-deprecation'], 'undefined'), /DEP0104/);
  assert.doesNotMatch(getWarnings(['--pending-deprecation'], '1') + getWarnings([], 'undefined'), /DEP0104/);
});

test('process.cwd explains that the working directory was removed', () => {
  const source = `fs.mkdirSync('a'); process.chdir('a'); fs.rmdirSync('../a');
    try { process.cwd() } catch (error) { console.log(error.code, error.message) }`;
  const { stdout } = spawnRuntimeSync(['-e', source], { cwd: createTempDirectory() });
  assert.match(stdout, /^ENOENT ENOENT: process\.cwd failed with error no such file.* likely removed .*, uv_cwd\n$/);
});

test('punycode warns outside packages, and process.binding with --pending-deprecation', () => {
  const source = "require('punycode'); process.binding('uv').errname(-1); process.binding('uv').errname(-1)";
  const cwd = createTempDirectory({ 'a.js': source, 'node_modules/b.js': source });
  const getWarningCodes = (...args) => spawnRuntimeSync(args, { cwd }).stderr.match(/DEP\d+/g);
  assert.deepEqual(getWarningCodes('a.js'), ['DEP0040']);
  assert.equal(getWarningCodes('node_modules/b.js'), null);
  assert.deepEqual(getWarningCodes('--pending-deprecation', 'node_modules/b.js'), ['DEP0111', 'DEP0119']);
});
