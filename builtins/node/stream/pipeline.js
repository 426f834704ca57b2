// `stream.pipeline`: joins Node streams, web streams, iterables and functions, and takes them all down if one fails.

const { createCodedError, createAbortError } = require('internal/errors');
const { validateAbortSignal, validateFunction } = require('internal/validators');
const { finished } = require('node/stream/finished');
const { destroy } = require('node/stream/destroy');
const { bothErrors } = require('node/stream/lifecycle');
const status = require('node/stream/status');

const { isNodeStream, hasReadableSide, isIterable, isAsyncIterable, isWebPair, isWebReadable } = status;

const PREMATURE = 'ERR_STREAM_PREMATURE_CLOSE';
const SOURCES = ['Readable', 'Iterable', 'AsyncIterable', 'ReadableStream', 'TransformStream'];

/** Whether an error is likely to be a mere consequence of another. */
const isSecondary = (error) => error.code === PREMATURE || error.name === 'AbortError';

const outputOf = (stage) => (isWebPair(stage) ? stage.readable : stage);
const toDuplex = (body) => require('node/stream/duplex').from(body);

function toIterable(source) {
  if (isIterable(source)) return source;
  if (!hasReadableSide(source)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'val', SOURCES.slice(0, 3), source);
  const iterator = /** @type {any} */ (require('node/stream/iterator').iterate(source));
  // A stream of the first kind gets a wrapper, which may never be read. The pipeline hears the source's own errors.
  if (iterator.stream !== source) iterator.stream.on('error', () => {});
  return iterator;
}

class Pipeline {
  constructor(callback, endsLast) {
    this.callback = callback;
    this.endsLast = endsLast;
    /** How many transfers are under way. */
    this.running = 0;
    this.error = undefined;
    this.value = undefined;
    this.controller = null;
    /** What to do on the first error or at the end, and what to do only after success. */
    this.teardown = [];
    this.handOver = [];
  }

  /** Takes note of an error, if there is one. */
  notice(error, isLast = false) {
    if (error && (!this.error || isSecondary(this.error))) this.error = error;
    if (!this.error && !isLast) return;
    for (const step of this.teardown.splice(0)) step(this.error);
    this.controller?.abort();
    if (!isLast) return;
    if (!this.error) for (const step of this.handOver) step();
    process.nextTick(this.callback, this.error, this.value);
  }

  /** Counts a transfer, and returns the function that reports its outcome. */
  transfer() {
    this.running++;
    let reported = false;
    return (error) => {
      if (reported) return;
      reported = true;
      this.notice(error, --this.running === 0);
    };
  }

  /** Ties a Node stream's fate to the pipeline's. A last stream that can still be read is let go of afterwards. */
  guard(stream, isFirst, isLast) {
    const undo = [];
    if (!isLast || this.endsLast) {
      let isComplete = false;
      stream.on('close', () => {
        isComplete = true;
      });
      const sides = { readable: !isLast, writable: !isFirst };
      undo.push(
        finished(stream, sides, (error) => {
          isComplete = !error;
        }),
      );
      this.teardown.push(
        (error) => isComplete || destroy(stream, error || createCodedError('ERR_STREAM_DESTROYED', 'pipe')),
      );
    }
    const onError = (error) => {
      if (error && !isSecondary(error)) this.notice(error);
    };
    stream.on('error', onError);
    undo.push(() => stream.removeListener('error', onError));
    if (isLast && status.isReadable(stream)) this.handOver.push(...undo);
  }

  callOptions() {
    this.controller ??= new (require('web/abort').AbortController)();
    if (this.error) this.controller.abort();
    return { signal: this.controller.signal };
  }

  open(stage) {
    if (typeof stage !== 'function') {
      return isIterable(stage) || hasReadableSide(stage) || isWebPair(stage) ? stage : toDuplex(stage);
    }
    const source = stage(this.callOptions());
    if (isIterable(source)) return source;
    throw createCodedError('ERR_INVALID_RETURN_VALUE', 'Iterable, AsyncIterable or Stream', 'source', source);
  }

  /** Connects the stage at `index` to `source`, and returns what the next stage reads. */
  attach(source, stage, index, isLast) {
    source = outputOf(source);
    const ends = !isLast || this.endsLast;
    if (typeof stage === 'function') {
      const result = stage(toIterable(source), this.callOptions());
      if (isLast) return this.collect(result, ends);
      if (isAsyncIterable(result)) return result;
      throw createCodedError('ERR_INVALID_RETURN_VALUE', 'AsyncIterable', `transform[${index - 1}]`, result);
    }
    const isNode = isNodeStream(stage);
    if (!isNode && !status.isWebStream(stage)) return toDuplex(stage);

    if (isNode && hasReadableSide(source)) {
      const stopWatching = this.pipe(source, stage, ends);
      if (isLast && status.isReadable(stage)) this.handOver.push(stopWatching);
    } else if (isIterable(source) || hasReadableSide(source) || isWebReadable(source)) {
      (isNode ? feedNode : feedWeb)(toIterable(source), stage, ends, this.transfer());
    } else {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'val', SOURCES, source);
    }
    return stage;
  }

  pipe(source, destination, ends) {
    const read = this.transfer();
    const written = this.transfer();
    let sourceEnded = false;
    destination.on('close', () => sourceEnded || this.notice(createCodedError(PREMATURE)));
    source.pipe(destination, { end: false });
    const end = () => {
      sourceEnded = true;
      destination.end();
    };
    if (!ends) written();
    else if (status.hasEnded(source)) process.nextTick(end);
    else source.once('end', end);

    finished(source, { readable: true, writable: false }, (error) => {
      const state = source._readableState;
      // Some streams close with all their data still buffered, which is no failure.
      const isBuffered = error?.code === PREMATURE && state?.ended && !state.errored && !state.errorEmitted;
      if (isBuffered) source.once('end', read).once('error', read);
      else read(error);
    });
    return finished(
      destination,
      { readable: false, writable: true },
      ends ? written : (error) => this.notice(error, --this.running === 0),
    );
  }

  /** Turns what a last function returned into a stream, so that the pipeline's result can always be read. */
  collect(result, ends) {
    const output = new (require('node/stream/passthrough'))({ objectMode: true });
    const then = result?.then;
    if (typeof then === 'function') {
      const done = this.transfer();
      const fulfilled = (value) => {
        this.value = value;
        if (value != null) output.write(value);
        if (ends) output.end();
        process.nextTick(done);
      };
      then.call(result, fulfilled, (error) => {
        output.destroy(error);
        process.nextTick(done, error);
      });
    } else if (isAsyncIterable(outputOf(result))) {
      feedNode(outputOf(result), output, ends, this.transfer());
    } else {
      throw createCodedError('ERR_INVALID_RETURN_VALUE', 'AsyncIterable or Promise', 'destination', result);
    }
    let isComplete = false;
    const stopWatching = finished(output, { readable: false }, (error) => {
      isComplete = !error;
    });
    this.teardown.push((error) => isComplete || !error || destroy(output, error));
    this.handOver.push(stopWatching);
    return output;
  }
}

async function feedNode(iterable, destination, ends, done) {
  let failure;
  let wake = null;
  const onChange = (error) => {
    failure ||= error;
    wake?.();
  };
  const change = () =>
    new Promise((resolve, reject) => {
      wake = () => (failure ? reject(failure) : resolve(undefined));
      if (failure) wake();
    });
  destination.on('drain', onChange);
  const stopWatching = finished(destination, { readable: false }, onChange);
  try {
    if (destination.writableNeedDrain) await change();
    for await (const chunk of iterable) if (!destination.write(chunk)) await change();
    if (ends) {
      destination.end();
      await change();
    }
    done();
  } catch (error) {
    done(bothErrors(error, failure));
  } finally {
    stopWatching();
    destination.removeListener('drain', onChange);
  }
}

async function feedWeb(iterable, destination, ends, done) {
  const writer = (isWebPair(destination) ? destination.writable : destination).getWriter();
  try {
    for await (const chunk of iterable) {
      await writer.ready;
      writer.write(chunk).catch(() => {}); // `ready` and `close` report the failure
    }
    await writer.ready;
    if (ends) await writer.close();
    done();
  } catch (error) {
    writer.abort(error).then(() => done(error), done);
  }
}

/**
 * @param {any[]} stages
 * @param {(error?: any, value?: any) => void} callback
 * @param {{ signal?: any, end?: boolean }} [options]
 * @returns {any} the last stream
 */
function run(stages, callback, options) {
  if (stages.length === 1 && Array.isArray(stages[0])) stages = stages[0];
  if (stages.length < 2) throw createCodedError('ERR_MISSING_ARGS', 'streams');
  const signal = options?.signal;
  validateAbortSignal(signal, 'options.signal');

  const line = new Pipeline(callback, options?.end !== false);
  const abort = () => line.notice(createAbortError(signal));
  // The stages that were added must be destroyed even if a later one throws.
  if (signal?.aborted) Promise.resolve().then(abort);
  else if (signal) line.teardown.push(require('internal/on_abort').onAbort(signal, abort));

  let output;
  for (const [index, stage] of stages.entries()) {
    const isLast = index === stages.length - 1;
    if (isNodeStream(stage)) {
      const next = stages[index + 1];
      if (next?.closed || next?.destroyed) throw createCodedError('ERR_STREAM_UNABLE_TO_PIPE');
      line.guard(stage, index === 0, isLast);
    }
    output = index === 0 ? line.open(stage) : line.attach(output, stage, index, isLast);
  }
  if (signal?.aborted) process.nextTick(abort);
  return output;
}

/** @param {...any} stages the last is the callback */
function pipeline(...stages) {
  const callback = stages.pop();
  validateFunction(callback, 'streams[stream.length - 1]');
  return run(stages, callback);
}

Object.defineProperty(pipeline, Symbol.for('nodejs.util.promisify.custom'), {
  enumerable: true,
  get: () => require('node/stream/promises').pipeline,
});

module.exports = { pipeline, run };
