// Process 1 of an emulated board. Its argument is the machine's name.
const { setTimeout: sleep } = require('node:timers/promises');
const { tellHost, busybox } = require('./guest');

const TEST_TIME_LIMIT = 120_000;
const MACHINES = {
  virt: () => require('./virt'),
  vexpress: () => require('./vexpress'),
  sabrelite: () => require('./sabrelite'),
};

async function main() {
  busybox('mount', '-t', 'devtmpfs', 'none', '/dev');
  busybox('mount', '-t', 'proc', 'none', '/proc');
  busybox('mount', '-t', 'sysfs', 'none', '/sys');
  busybox('ip', 'link', 'set', 'lo', 'up');

  let failures = 0;
  const tests = MACHINES[process.argv.at(-1)]();
  for (const [name, body] of Object.entries(tests)) {
    try {
      await Promise.race([body(), sleep(TEST_TIME_LIMIT).then(() => Promise.reject(new Error('It timed out')))]);
      console.log(`ok: ${name}`);
    } catch (error) {
      failures++;
      console.log(`FAILED: ${name}\n`, error);
    }
  }
  tellHost({ failures });
}

main();
