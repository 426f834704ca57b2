// requires: unshare setsid ip
// No call may end the process or hang it. MOTE_CALL, a pattern, picks functions by name and shows their arguments.
const assert = require('node:assert/strict');
const { builtinModules } = require('node:module');
const { IS_INSTRUMENTED, test } = require('../harness');
const { ROUNDS, SEED } = require('./random');
const { runConfined } = require('./sandbox');

/** Other names for what another module exports. */
const ALIASES = /^(_|sys$|path\/|(assert|dns|fs|util|inspector)\/)/;
const HARDWARE = ['mote:gpio', 'mote:i2c', 'mote:serial', 'mote:spi'];
const asked = process.argv.slice(2);
const names = new Set([...builtinModules.filter((name) => !ALIASES.test(name)), ...HARDWARE, 'globals']);

test('the sandbox shows nothing of the machine', () => {
  // valgrind needs a /proc, which then has the sandbox's own process and no more.
  const absent = [
    '/etc',
    '/bin',
    ...(process.env.MOTE_UNDER_VALGRIND ? ['/proc/sys', `/proc/${process.pid}`] : ['/proc']),
  ];
  const source = `const addresses = Object.values(os.networkInterfaces()).flat();
    [process.pid, process.getuid(), addresses.every((one) => one.internal), ${JSON.stringify(absent)}.some(fs.existsSync),
      fs.statSync('/dev/null').isFile()].join()`;
  assert.equal(runConfined(['-p', source]).stdout, '1,4711,true,false,true\n');
});

for (const name of asked.length > 0 ? asked : names) {
  test(`every function of ${name} returns or throws`, () => {
    const env = { MOTE_SEED: SEED, MOTE_ROUNDS: ROUNDS, MOTE_CALL: process.env.MOTE_CALL };
    // glibc then overwrites freed memory, so that a later use of it shows.
    env.MALLOC_PERTURB_ = '165';
    const timeout = (IS_INSTRUMENTED ? 200_000 : 20_000) * Math.max(1, ROUNDS / 4);
    const args = ['--max-old-space-size=256', `${__dirname}/caller/main.js`, name];
    const { status, signal, stderr, output } = runConfined(args, { env, timeout });
    const log = output[3].trimEnd().split('\n');
    const ending = `${signal === 'SIGKILL' ? 'a hang' : (signal ?? status)}, seed ${SEED}`;
    const last = log.slice(process.env.MOTE_CALL ? -30 : -2).join('\n');
    assert.ok(status === 0 && log.at(-1) === 'done', `${ending}, after ${log.length}:\n${last}\n${stderr.slice(-400)}`);
  });
}
