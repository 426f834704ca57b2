// mote --test [files or patterns]

const options = require('internal/options');
const { findFiles, runFiles, shareOf } = require('node/test/run');

// A malformed expression ends the run before any file starts.
if (options.testTagFilter?.length > 0)
  require('node/test/tags').compileTagFilter(options.testTagFilter, '--experimental-test-tag-filter');

const patterns = process.argv.slice(1);
const files = findFiles(patterns.length > 0 ? patterns : undefined, process.cwd());
const [index, total] = options.testShard?.split('/').map(Number) ?? [];
const share = shareOf(files, index === undefined ? undefined : { index, total });

function runHere() {
  require('node/test/harness').runHere(share.map((name) => internalBinding('modules').resolve('', name)));
}

function runInChildren() {
  const report = require('node/test/output').openReport(false);
  const stopping = new (require('web/abort').AbortController)();
  const { signal } = stopping;
  require('node/events').setMaxListeners(0, signal);
  const running = new Set();
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => {
      report.send({ type: 'test:interrupted', data: { tests: [...running] } });
      stopping.abort();
      process.exit(1);
    });
  }
  const randomSeed = require('node/test/random').resolveSeed(options.testRandomize, options.testRandomSeed);
  runFiles(share, { concurrency: options.testConcurrency ?? true, signal, randomSeed }, report.send, running).then(
    (hasPassed) => {
      if (!hasPassed) process.exitCode = 1;
      return report.close();
    },
  );
}

if (files.length === 0 && patterns.length > 0) {
  require('internal/stdio').print(2, `Could not find '${patterns.join(', ')}'\n`);
  process.exitCode = 1;
} else if (options.testIsolation === 'none') {
  require('internal/esm/main').afterPreloads(runHere);
} else {
  runInChildren();
}
