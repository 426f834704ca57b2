// `pipeTo` and `pipeThrough`.

const { createCodedError } = require('internal/errors');
const { onAbort } = require('internal/on_abort');
const { RESOLVED, invalidState, checkDictionary } = require('web/streams/common');
const { Lock } = require('web/streams/readable_core');
const { WriteLock } = require('web/streams/writable_core');
const { coreOfArgument } = require('web/streams/writable');

/** Is also the read request and the write request of each chunk, which saves their promises. */
class Pipe {
  done = Promise.withResolvers();
  stopping = false;
  /** How many chunks have been read and not yet written out, and what to do when there are none. */
  unwritten = 0;
  whenWritten = null;
  forgetSignal = null;

  constructor(source, sink) {
    this.source = source;
    this.sink = sink;
    this.reader = new Lock(source);
    this.writer = new WriteLock(sink);
    source.disturbed = true;
  }

  run({ preventAbort, preventCancel, preventClose, signal }) {
    const { source, sink } = this;
    const abortSink = (error) => (preventAbort ? undefined : sink.abort(error));
    const cancelSource = (error) => (preventCancel ? undefined : source.cancel(error));
    const sourceFailed = (error) => this.stop({ error }, abortSink);
    const sinkFailed = (error) => this.stop({ error }, cancelSource);
    const sourceClosed = () => this.stop(null, preventClose ? null : () => closeQuietly(sink));
    const aborted = () =>
      this.stop({ error: signal.reason }, (error) =>
        Promise.all([
          sink.state === 'writable' && abortSink(error),
          source.state === 'readable' && cancelSource(error),
        ]),
      );

    if (signal?.aborted) return aborted();
    if (signal) this.forgetSignal = onAbort(signal, aborted);
    if (source.state === 'errored') return sourceFailed(source.error);
    if (sink.state === 'errored') return sinkFailed(sink.error);
    if (source.state === 'closed') return sourceClosed();
    if (sink.closing !== null) return sinkFailed(invalidState('Destination WritableStream is closed'));
    this.reader.closed.promise.then(sourceClosed, sourceFailed);
    this.writer.closed.promise.then(undefined, sinkFailed);
    this.step();
  }

  step = () => {
    if (this.stopping || this.sink.state !== 'writable') return;
    const { ready } = this.writer;
    if (ready.isPending) ready.promise.then(this.step, this.error);
    else this.reader.read(this);
  };

  chunk(value) {
    this.unwritten++;
    // The source's `enqueue` may be on the stack, and must not run the sink.
    RESOLVED.then(() => {
      if (this.writer.core === null) return;
      this.sink.write(value, this.sink.measure(value), this);
      this.step();
    });
  }

  // The ends of both streams arrive through their `closed` promises.
  close() {}
  error() {}

  resolve() {
    if (--this.unwritten === 0 && this.whenWritten !== null) RESOLVED.then(this.whenWritten);
  }

  reject() {
    this.resolve();
  }

  /** Lets the writes finish, runs `action`, and settles with its error, or else with `failure`. */
  stop(failure, action) {
    if (this.stopping) return;
    this.stopping = true;
    const conclude = () => {
      this.whenWritten = null;
      Promise.resolve(action?.(failure?.error)).then(
        () => this.finish(failure),
        (error) => this.finish({ error }),
      );
    };
    if (this.unwritten > 0 && this.sink.state === 'writable') this.whenWritten = conclude;
    else conclude();
  }

  finish(failure) {
    this.writer.release();
    this.reader.release();
    this.forgetSignal?.();
    if (failure) this.done.reject(failure.error);
    else this.done.resolve(undefined);
  }
}

function closeQuietly(sink) {
  if (sink.state === 'errored') return Promise.reject(sink.error);
  return sink.closing === null ? sink.close() : undefined;
}

/**
 * @param {any} source a readable core
 * @param {any} destination a WritableStream
 * @param {string} name what errors call the destination
 * @param {any} options
 * @returns {Promise<unknown>}
 */
function pipe(source, destination, name, options) {
  const sink = coreOfArgument(destination, name);
  checkDictionary(options, 'options');
  const { preventAbort, preventCancel, preventClose, signal } = options ?? {};
  if (signal !== undefined && !(typeof signal?.addEventListener === 'function' && 'aborted' in signal)) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.signal', 'AbortSignal', signal);
  }
  if (source.lock !== null) throw invalidState('The ReadableStream is locked');
  if (sink.lock !== null) throw invalidState('The WritableStream is locked');
  const running = new Pipe(source, sink);
  running.run({ preventAbort, preventCancel, preventClose, signal });
  return running.done.promise;
}

module.exports = { pipe };
