// The methods of a FileHandle, before, during and after `close`.

const fs = require('node:fs');
const { FILE_GAPS, openHandle, prepareFile } = require('../files');
const { addGaps, argument, call, listenToSome } = require('../steps');

exports.generate = (random) => {
  const options = random.options({ flags: ['r', 'w', 'a', 'a+', 'w+'] });
  const actions = ['readLines', 'readStream', 'writeStream'];
  // In Node, closing a handle whose web stream has failed is an unhandled rejection.
  if (options.flags !== 'w' && options.flags !== 'a') actions.push('readWebStream');
  const callMethod = (...args) => call('handle', ...args);
  const generateNumber = () =>
    random.chance(0.9) ? random.pick([0, 1, 2, 3, null, argument.undefined]) : random.pick([-1, 1.5, '1', 100, {}]);
  const generateBuffer = () =>
    random.weighted([
      [10, argument.buffer('ABCDEF')],
      [1, argument.uint8array('typed')],
      [1, argument.buffer('')],
      [1, () => random.pick([null, argument.undefined, 7, {}])],
    ]);
  const generateRange = () =>
    random.options({ offset: [generateNumber()], length: [generateNumber()], position: [generateNumber()] }, 0.5);
  const generateRangeArguments = () => (random.chance(0.3) ? [generateRange()] : random.repeat(0, 3, generateNumber));
  const generateEncoding = () => random.pick(['utf8', 'hex', 'latin1', 'unknown', null]);
  const generateVector = () => [random.repeat(0, 2, generateBuffer), ...random.repeat(0, 1, generateNumber)];
  const generateFileOptions = () =>
    random.repeat(0, 1, () =>
      random.chance(0.5)
        ? generateEncoding()
        : random.options({ encoding: [generateEncoding()], signal: [argument.target('abortedSignal')] }),
    );
  const generateData = () => random.pick(['text', 'abcd', '', ['ab', 'cd'], [7], generateBuffer(), generateBuffer()]);
  const generateSingleJob = () =>
    random.weighted([
      [3, () => callMethod('read', generateBuffer(), ...generateRangeArguments())],
      [1, () => callMethod('read', { buffer: generateBuffer(), ...generateRange() })],
      [3, () => callMethod('write', generateBuffer(), ...generateRangeArguments())],
      [2, () => callMethod('write', random.pick(['é€', 'abc', '']), generateNumber(), generateEncoding())],
      [2, () => callMethod(random.pick(['readv', 'writev']), ...generateVector())],
      [1, () => callMethod('truncate', ...random.repeat(0, 1, generateNumber))],
      [0.5, () => callMethod('chmod', random.pick([0o644, '600', 'rw', -1, argument.undefined]))],
      [0.5, () => callMethod('utimes', generateNumber(), generateNumber())],
      [0.1, () => callMethod(random.pick(['sync', 'datasync']))],
      [0.7, () => callMethod('stat', ...random.repeat(0, 1, () => random.pick([{}, { bigint: true }, null, 7])))],
      [1.5, () => callMethod('close')],
      [0.3, () => call('actions', 'dispose')],
    ]);
  // These take any number of thread pool jobs, so their order among other operations is unspecified.
  const generateMultipleJobs = () =>
    random.weighted([
      [2, () => callMethod('readFile', ...generateFileOptions())],
      [3, () => callMethod(random.pick(['writeFile', 'appendFile']), generateData(), ...generateFileOptions())],
      [2, () => call('actions', random.pick(actions), random.options({ autoClose: [false, true] }, 0.7))],
    ]);
  const steps = addGaps(random, random.repeat(0, 2, generateSingleJob), FILE_GAPS);
  for (let count = random.integer(1, 3); count > 0; count--) {
    if (random.chance(0.7)) {
      const isInterrupted = random.chance(0.15);
      steps.push({ gap: 'quiet' }, { ...generateMultipleJobs(), gap: isInterrupted ? 'none' : 'quiet' });
      if (isInterrupted) steps.push({ ...callMethod('close'), gap: 'quiet' });
    }
    steps.push(...addGaps(random, random.repeat(0, 3, generateSingleJob), FILE_GAPS));
  }
  return {
    options,
    steps: [...listenToSome(random, 'handle', ['close']), ...steps],
  };
};

exports.setUp = async ({ flags = 'r+' }, context) => {
  const file = prepareFile(context);
  const handle = await openHandle(file, flags);
  const actions = {
    dispose: () => handle[Symbol.asyncDispose](),
    readLines: (options) => Array.fromAsync(handle.readLines(options)),
    readStream: (options) => handle.createReadStream(options).toArray(),
    writeStream: (options) => require('node:stream/promises').finished(handle.createWriteStream(options).end('stream')),
    readWebStream: (options) => Array.fromAsync(handle.readableWebStream(options)),
  };
  return {
    targets: { handle, actions, abortedSignal: AbortSignal.abort() },
    getState: () => ({ handle: { isOpen: handle.fd !== -1 } }),
    waitUntilIdle: context.waitForThreadPool,
    recordResult: () => context.record('file', 'content', fs.readFileSync(file)),
    tearDown: () => void handle.close(),
  };
};
