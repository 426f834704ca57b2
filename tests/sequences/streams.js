// What the stream subjects share: random calls on each side, and implementations whose behaviour is an option.

const { addGaps, argument, call, listen, listenToSome, pick } = require('./steps');

const COMMON_STATE = ['destroyed', 'closed', 'errored'];
const READABLE_STATE = ['', 'Aborted', 'DidRead', 'Encoding', 'Ended', 'Flowing', 'HighWaterMark', 'Length'].map(
  (suffix) => `readable${suffix}`,
);
const WRITABLE_STATE = ['', 'Aborted', 'Corked', 'Ended', 'Finished', 'HighWaterMark', 'Length', 'NeedDrain'].map(
  (suffix) => `writable${suffix}`,
);
const READABLE_EVENTS = ['end', 'pause', 'resume'];
const WRITABLE_EVENTS = ['drain', 'finish', 'prefinish', 'pipe', 'unpipe'];
const TIMINGS = ['sync', 'sync', 'microtask', 'tick', 'immediate'];

const getSides = (kind) => ({ readable: kind !== 'Writable', writable: kind !== 'Readable', canPush: true });

function findBrokenInvariant(stream) {
  if (stream.readableLength < 0 || stream.writableLength < 0) return 'a length is negative';
  if (!stream.readableObjectMode || !stream.readableEncoding) return undefined;
  // Node's `setEncoding` breaks this, and then emits undefined chunks.
  const { buffer, bufferIndex, length } = stream._readableState;
  return buffer.length - bufferIndex === length ? undefined : 'readableLength is not the count of objects';
}

function getStreamState(stream) {
  const keys = [...COMMON_STATE, ...(stream.read ? READABLE_STATE : []), ...(stream.write ? WRITABLE_STATE : [])];
  return { ...pick(stream, keys), isPaused: stream.isPaused?.(), fault: findBrokenInvariant(stream) };
}

const generateChunk = (random) =>
  random.weighted([
    [10, () => random.pick(['a', 'bc', 'defgh', 'é€', '0123456789'])],
    [5, () => argument.buffer(random.pick(['x', 'yz', 'ü€uvw']))],
    [1, argument.uint8array('typed')],
    [1, () => random.pick(['', argument.buffer('')])],
    [0.7, () => random.pick([null, argument.undefined, 7, 0, false, { key: 1 }])],
  ]);

const generateEncoding = (random) =>
  random.pick(['utf8', 'utf8', 'UTF-8', 'latin1', 'hex', 'base64', 'utf16le', 'buffer', 'unknown', null]);

const generateChunkArguments = (random) =>
  random.chance(0.15) ? [generateChunk(random), generateEncoding(random)] : [generateChunk(random)];

/**
 * Returns `generateStep()` for `target`. `sides` has `readable` and `writable`, `canPush` if the sequence also acts as
 * the source, and `extraChoices`, which are further `[weight, value]` pairs.
 */
function createStepGenerator(random, target, { readable, writable, canPush, extraChoices = [] }) {
  let depth = 0;
  function generateNestedSteps() {
    if (depth > 1 || !random.chance(0.3)) return undefined;
    depth++;
    const steps = random.repeat(1, 2, generateStep);
    depth--;
    return steps;
  }
  const generateCallback = () => (random.chance(0.6) ? [argument.callback(generateNestedSteps())] : []);
  const callMethod = (...args) => call(target, ...args);
  const events = ['error', 'close', ...(readable ? READABLE_EVENTS : []), ...(writable ? WRITABLE_EVENTS : [])];
  const sizes = [0, 1, 2, 3, 8, 100, -1, 1.5, '2', null, argument.number(NaN), 2 ** 31];
  const readableChoices = [
    [3, () => callMethod('read')],
    [2, () => callMethod('read', random.pick(sizes))],
    [2, () => callMethod('pause')],
    [2, () => callMethod('resume')],
    [2, () => callMethod(random.pick(['on', 'on', 'once']), 'data', argument.callback(generateNestedSteps()))],
    [2, () => callMethod(random.pick(['on', 'once']), 'readable', argument.callback(generateNestedSteps()))],
    [1, () => callMethod('removeAllListeners', random.pick(['data', 'readable']))],
    [1, () => callMethod('unshift', ...generateChunkArguments(random))],
    [0.7, () => callMethod('setEncoding', generateEncoding(random))],
    [canPush ? 4 : 0, () => callMethod('push', ...generateChunkArguments(random))],
    [canPush ? 1.5 : 0, () => callMethod('push', null)],
  ];
  const writableChoices = [
    [8, () => callMethod('write', ...generateChunkArguments(random), ...generateCallback())],
    [2, () => callMethod('end', ...generateCallback())],
    [1, () => callMethod('end', ...generateChunkArguments(random), ...generateCallback())],
    [1.5, () => callMethod('cork')],
    [1.5, () => callMethod('uncork')],
    [0.3, () => callMethod('setDefaultEncoding', generateEncoding(random))],
  ];
  const choices = [
    [0.6, () => callMethod('destroy')],
    [0.5, () => callMethod('destroy', argument.error('destroy'))],
    [2, () => listen(target, random.pick(events), generateNestedSteps())],
    ...(readable ? readableChoices : []),
    ...(writable ? writableChoices : []),
    ...extraChoices,
  ];
  const generateStep = () => random.weighted(choices);
  generateStep.generateListeners = () => [
    ...listenToSome(random, target, ['error'], 0.9),
    ...listenToSome(random, target, events.slice(1), random.pick([0, 0.7, 1])),
  ];
  return generateStep;
}

/** A behaviour is 'TIMING' or 'TIMING OUTCOME', and says when and how an implementation calls back. */
const generateBehaviour = (random, failureWeight = 1) =>
  random.pick(TIMINGS) +
  random.weighted([
    [12, ''],
    [failureWeight, ' error'],
    [failureWeight / 4, ' twice'],
    [failureWeight / 4, ' never'],
    [failureWeight / 4, ' throw'],
  ]);

/** Options for `createStream`. `kind` is 'Readable', 'Writable', 'Duplex', 'Transform' or 'PassThrough'. */
function generateStreamOptions(random, kind) {
  const marks = [0, 1, 2, 4, 16];
  const generateBehaviours = () => random.repeat(1, 4, () => generateBehaviour(random));
  const options = {
    ...random.options({ highWaterMark: marks }, 0.6),
    ...random.options({ objectMode: [true], autoDestroy: [false] }, 0.2),
    ...random.options({ emitClose: [false], defaultEncoding: ['latin1', 'hex'] }, 0.07),
    ...random.options({ construct: [generateBehaviour(random, 3)], destroy: [generateBehaviour(random, 3)] }, 0.2),
  };
  if (kind !== 'Writable') Object.assign(options, random.options({ encoding: ['utf8', 'hex', 'base64'] }, 0.15));
  if (kind !== 'Readable') Object.assign(options, random.options({ decodeStrings: [false] }, 0.2));
  if (kind === 'Readable' || kind === 'Duplex') {
    const generateChunks = () => random.repeat(0, 2, () => generateChunk(random));
    options.reads = random.repeat(0, 5, () => [generateBehaviour(random, 0.5), ...generateChunks()]);
    if (random.chance(0.6)) options.reads.push([random.pick(TIMINGS), ...generateChunks(), null]);
  }
  if (kind === 'Writable' || kind === 'Duplex') {
    options.write = generateBehaviours();
    Object.assign(options, random.options({ writev: [generateBehaviours()], final: [generateBehaviour(random, 3)] }));
  }
  if (kind === 'Transform') {
    options.transform = generateBehaviours();
    options.pushCounts = random.repeat(1, 3, () => random.pick([0, 0, 1, 2, -1]));
    Object.assign(options, random.options({ flush: [generateBehaviour(random, 3)] }, 0.4));
    Object.assign(options, random.options({ final: [generateBehaviour(random, 3)] }, 0.1));
  }
  if (kind !== 'Readable' && kind !== 'Writable') {
    const sideOptions = { readableHighWaterMark: marks, writableHighWaterMark: marks, allowHalfOpen: [false] };
    Object.assign(options, random.options(sideOptions, 0.25));
    Object.assign(options, random.options({ readableObjectMode: [true], writableObjectMode: [true] }, 0.1));
    Object.assign(options, random.options({ readable: [false], writable: [false] }, 0.04));
  }
  return options;
}

/** Calls `callback(error)` as `behaviour` says. */
function applyBehaviour(behaviour, context, name, callback) {
  const [timing, outcome] = behaviour.split(' ');
  if (outcome === 'throw') throw context.createError(`${name}_thrown`);
  if (outcome === 'never') return;
  const complete = () => {
    callback(outcome === 'error' ? context.createError(name) : undefined);
    if (outcome === 'twice') callback();
  };
  if (timing === 'sync') complete();
  else ({ microtask: queueMicrotask, tick: process.nextTick, immediate: setImmediate })[timing](complete);
}

function countQueuedUnits(stream, method, data) {
  const chunks = method === 'writev' ? data.map(({ chunk }) => chunk) : [data];
  return chunks.reduce((sum, chunk) => sum + (stream.writableObjectMode ? 1 : chunk.length), 0);
}

/** Reports a fault if `end(chunk, callback)` loses `callback` because the write destroyed `stream`, as Node does. */
function checkEndCallbacks(stream, context) {
  const { end } = stream;
  stream.end = (...args) => {
    const callback = args.at(-1);
    if (typeof callback !== 'function' || stream.destroyed) return end.apply(stream, args);
    let isCalled = false;
    const result = end.call(stream, ...args.slice(0, -1), (...values) => {
      isCalled = true;
      callback(...values);
    });
    const { writing, finalCalled } = stream._writableState;
    if (stream.destroyed && !writing && !finalCalled) {
      setImmediate(() => isCalled || context.reportFault('the callback of end was not called after destroy'));
    }
    return result;
  };
}

/** A stream of class `kind`, whose implementation records its calls under `target`. */
function createStream(kind, target, { reads = [], pushCounts = [0], ...options } = {}, context) {
  const createMethod = (name, behaviours, complete = (_stream, _values, callback, error) => callback(error)) => {
    let callCount = 0;
    return function (...values) {
      const callback = values.pop();
      context.record(target, `_${name}`, ...(name === 'writev' ? values[0].map(({ chunk }) => chunk) : values));
      if (name.startsWith('write') && this.writableLength < countQueuedUnits(this, name, values[0])) {
        context.reportFault('_write or _writev got a chunk whose write has already failed');
      }
      const behaviour = behaviours[callCount++ % behaviours.length];
      applyBehaviour(behaviour, context, name, (error) => complete(this, values, callback, error));
    };
  };
  for (const name of ['construct', 'final', 'writev']) options[name] &&= createMethod(name, [options[name]].flat());
  options.destroy &&= createMethod('destroy', [options.destroy], (_stream, [cause], callback, error) =>
    callback(error ?? cause),
  );
  options.flush &&= createMethod('flush', [options.flush], (_stream, _values, callback, error) =>
    callback(error, 'end'),
  );
  if (kind === 'Writable' || kind === 'Duplex') options.write = createMethod('write', options.write ?? ['sync']);
  if (kind === 'Transform') {
    let callCount = 0;
    options.transform = createMethod('transform', options.transform ?? ['sync'], (stream, [chunk], callback, error) => {
      // A count of -1 drops the chunk.
      const pushCount = pushCounts[callCount++ % pushCounts.length];
      for (let index = 0; index < pushCount; index++) context.record(target, 'pushed', stream.push(chunk));
      callback(error, pushCount < 0 ? undefined : chunk);
    });
  }
  if (kind === 'Readable' || kind === 'Duplex') {
    let readCount = 0;
    options.read = function (size) {
      context.record(target, '_read', size, this.readableLength);
      const [behaviour = 'sync never', ...chunks] = reads[readCount++] ?? [];
      applyBehaviour(behaviour, context, 'read', (error) => {
        if (error) return void this.destroy(error);
        for (const chunk of chunks) context.record(target, 'pushed', this.push(context.decode(chunk)));
      });
    };
  }
  const stream = new (require('node:stream')[kind])(options);
  if (kind !== 'Readable') checkEndCallbacks(stream, context);
  return stream;
}

/** The subject of one stream of class `kind`. */
function createSingleStreamSubject(kind) {
  return {
    generate(random) {
      const generateStep = createStepGenerator(random, 'stream', getSides(kind));
      const steps = addGaps(random, random.repeat(2, 14, generateStep));
      return { options: generateStreamOptions(random, kind), steps: [...generateStep.generateListeners(), ...steps] };
    },
    setUp(options, context) {
      const stream = createStream(kind, 'stream', options, context);
      return { targets: { stream }, getState: () => ({ stream: getStreamState(stream) }) };
    },
  };
}

/** Options, listeners and a step generator for the streams in `kinds` (name → class name). */
function generateStreamGroup(random, kinds, extraChoices) {
  const options = {};
  const generators = Object.entries(kinds).map(([name, kind]) => {
    options[name] = { [kind]: generateStreamOptions(random, kind) };
    return createStepGenerator(random, name, getSides(kind));
  });
  const choices = [...generators.map((generate) => [8 / generators.length, generate]), ...extraChoices];
  const listeners = generators.flatMap((generate) => generate.generateListeners());
  return { options, listeners, generateStep: () => random.weighted(choices) };
}

/** The instance for the options from `generateStreamGroup`. */
function setUpStreamGroup(options, context, extraTargets) {
  const streams = Object.entries(options).flatMap(([name, byKind]) =>
    Object.entries(byKind).map(([kind, streamOptions]) => [name, createStream(kind, name, streamOptions, context)]),
  );
  return {
    targets: { ...Object.fromEntries(streams), ...extraTargets },
    getState: () => Object.fromEntries(streams.map(([name, stream]) => [name, getStreamState(stream)])),
  };
}

module.exports = {
  generateStreamGroup,
  setUpStreamGroup,
  createSingleStreamSubject,
  createStepGenerator,
  createStream,
  generateChunk,
  generateStreamOptions,
  getStreamState,
};
