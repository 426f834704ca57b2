// Runs each job for a long time in a process of its own, and fails if memory or descriptors grow after warm-up.
//
//   mote tests/soak/run.js [SCALE [JOB...]]
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const JOBS = require('./jobs');

const STAGES = 10;
const WARM_UP_STAGES = 3;
const STAGE_SECONDS = 1800;
/** How much each may grow. The resident size also moves with fragmentation and with threads' stacks. */
const ALLOWED = { heap: 64 * 1024, resident: 2 * 2 ** 20, descriptors: 0 };

async function measure() {
  // Lets closing handles and ending threads finish.
  await new Promise((resolve) => setTimeout(resolve, 100));
  gc();
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  return { heap: heapUsed + arrayBuffers, resident: rss, descriptors: fs.readdirSync('/proc/self/fd').length };
}

async function soak(name, scale) {
  const { count, atOnce, start } = JOBS[name];
  const step = await start();
  const perStage = Math.ceil((count * scale) / STAGES);
  const samples = [];
  for (let stage = 0; stage < STAGES; stage++) {
    let left = perStage;
    const deadline = setTimeout(() => {
      throw new Error(`${name} is stuck with ${left} to go in stage ${stage}`);
    }, STAGE_SECONDS * 1000);
    const lane = async () => {
      while (left > 0) await step(left--);
    };
    await Promise.all(Array.from({ length: atOnce }, lane));
    clearTimeout(deadline);
    samples.push(await measure());
  }

  // A leak lifts the last samples, all of them, above the first ones after warm-up; noise does not.
  const report = Object.entries(ALLOWED).map(([key, allowed]) => {
    const values = samples.slice(WARM_UP_STAGES - 1).map((sample) => sample[key]);
    const [early, late] = [Math.max(...values.slice(0, 2)), Math.min(...values.slice(-2))];
    if (late - early > allowed) process.exitCode = 1;
    return `${key} ${early} → ${late}${late - early > allowed ? ` GROWS (${values.join(' ')})` : ''}`;
  });
  console.log(`${perStage * STAGES} ${name} in ${Math.round(process.uptime())} s: ${report.join(', ')}`);
  process.exit();
}

const [scale = '1', ...asked] = process.argv.slice(2);
if (!(scale > 0) || asked.some((name) => !Object.hasOwn(JOBS, name))) {
  console.error(`Usage: run.js [SCALE [JOB...]], with a scale above 0 and jobs from: ${Object.keys(JOBS).join(' ')}`);
  process.exitCode = 2;
} else if (globalThis.gc && asked.length === 1) {
  soak(asked[0], Number(scale));
} else {
  for (const name of asked.length > 0 ? asked : Object.keys(JOBS)) {
    const { status } = spawnSync(process.execPath, ['--expose-gc', __filename, scale, name], { stdio: 'inherit' });
    if (status !== 0) process.exitCode = 1;
  }
}
