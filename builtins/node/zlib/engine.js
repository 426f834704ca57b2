// One compressor or decompressor, with its options checked. Streams, one-shot calls and web streams all run on it.

const { kMaxLength } = require('node/buffer');
const { createCodedError, createNativeError } = require('internal/errors');
const binding = internalBinding('zlib');

/** What zlib adds to `windowBits` for each wrapping; raw data negates it. */
const WRAPPINGS = { Deflate: 0, Inflate: 0, Gzip: 16, Gunzip: 16, Unzip: 32 };

/** How much output, and twice how much input, one asynchronous step takes on by default. */
const STEP = 65536;

/**
 * A numeric option, for which undefined and NaN mean `fallback`.
 * @type {(value: any, name: string, min: number, max: number, fallback?: number) => number}
 */
function inRange(value, name, min, max, fallback) {
  if (value === undefined || Number.isNaN(value)) return fallback;
  if (typeof value !== 'number') throw createCodedError('ERR_INVALID_ARG_TYPE', name, 'number', value);
  if (!Number.isFinite(value)) throw createCodedError('ERR_OUT_OF_RANGE', name, 'a finite number', value);
  if (value >= min && value <= max) return Math.trunc(value);
  throw createCodedError('ERR_OUT_OF_RANGE', name, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, value);
}

/** @type {(value: any) => Uint8Array | undefined} Any buffer or view as bytes. */
function asBytes(value) {
  if (value instanceof Uint8Array) return value;
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return /** @type {any} */ (require('node/util/types')).isAnyArrayBuffer(value) ? new Uint8Array(value) : undefined;
}

/** The `params` option as alternating keys and values. */
function readParameters(params, lastKey, errorCode) {
  const seen = new Set();
  return Object.entries(params ?? {}).flatMap(([name, value]) => {
    const key = Number(name);
    if (!(Number.isInteger(key) && key >= 0 && key <= lastKey) || seen.has(key))
      throw createCodedError(errorCode, name);
    seen.add(key);
    if (typeof value !== 'number' && typeof value !== 'boolean') {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.params[key]', 'number', value);
    }
    return value === -1 ? [] : [key, Number(value) >>> 0];
  });
}

class Engine {
  /** Whether the compressed stream has reached its end. */
  ended = false;
  /** Whether `pump` has produced part of the current compressed stream. */
  hasOutput = false;
  bytesRead = 0;
  /** Whether an asynchronous step is in progress. */
  #isBusy = false;

  /**
   * @param {string} kind the name of the stream class
   * @param {any} [options]
   */
  constructor(kind, options) {
    options ||= {};
    this.kind = kind;
    this.isBrotli = kind.startsWith('Brotli');
    this.isZstd = kind.startsWith('Zstd');
    this.isFlate = !this.isBrotli && !this.isZstd;
    if (this.isBrotli && !binding.openBrotli) throw createCodedError('ERR_FEATURE_LEFT_OUT', 'Brotli', 'brotli');
    if (this.isZstd && !binding.openZstd) throw createCodedError('ERR_FEATURE_LEFT_OUT', 'Zstandard', 'zstd');
    this.compresses = kind === 'Gzip' || kind.startsWith('Deflate') || kind.endsWith('Compress');

    this.lastFlush = this.isFlate ? 5 : this.isBrotli ? 3 : 2;
    this.chunkSize = inRange(options.chunkSize, 'options.chunkSize', 64, Infinity, 16384);
    this.flush = inRange(options.flush, 'options.flush', 0, this.lastFlush, 0);
    this.finishFlush = inRange(options.finishFlush, 'options.finishFlush', 0, this.lastFlush, this.isFlate ? 4 : 2);
    this.maxOutputLength = inRange(options.maxOutputLength, 'options.maxOutputLength', 1, kMaxLength, kMaxLength);
    const { rejectGarbageAfterEnd = false } = options;
    if (rejectGarbageAfterEnd !== false) {
      require('internal/validators').validateBoolean(rejectGarbageAfterEnd, 'options.rejectGarbageAfterEnd');
    }
    this.rejectsGarbage = rejectGarbageAfterEnd;
    if (this.isBrotli) this.parameters = readParameters(options.params, 8, 'ERR_BROTLI_INVALID_PARAM');
    else if (this.isZstd) this.#readZstdOptions(options);
    else this.#readFlateOptions(options);

    const { dictionary } = options;
    if (dictionary !== undefined && !(this.dictionary = asBytes(dictionary))) {
      throw createCodedError(
        'ERR_INVALID_ARG_TYPE',
        'options.dictionary',
        ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'],
        dictionary,
      );
    }
    this.reset();
  }

  #readZstdOptions({ params, pledgedSrcSize }) {
    this.parameters = readParameters(params, this.compresses ? 402 : 100, 'ERR_ZSTD_INVALID_PARAM');
    if (pledgedSrcSize === undefined) return;
    if (typeof pledgedSrcSize !== 'number') {
      throw createNativeError('ERR_INVALID_ARG_TYPE', 'pledgedSrcSize must be a number');
    }
    if (!Number.isSafeInteger(pledgedSrcSize)) {
      throw createNativeError('ERR_OUT_OF_RANGE', 'pledgedSrcSize must be a safe integer');
    }
    if (pledgedSrcSize < 0) throw createNativeError('ERR_OUT_OF_RANGE', 'pledgedSrcSize must be non-negative');
    this.pledgedSize = pledgedSrcSize;
  }

  #readFlateOptions({ windowBits, level, memLevel, strategy }) {
    const wrapping = WRAPPINGS[this.kind];
    // Zero takes the size from the header.
    if (!this.compresses && wrapping !== undefined && (windowBits == null || windowBits === 0)) windowBits = 15;
    const bits = inRange(windowBits, 'options.windowBits', this.kind === 'Gzip' ? 9 : 8, 15, 15);
    this.windowBits = wrapping === undefined ? -Math.max(bits, 9) : bits + wrapping;
    this.level = inRange(level, 'options.level', -1, 9, -1);
    this.memLevel = inRange(memLevel, 'options.memLevel', 1, 9, 8);
    this.strategy = inRange(strategy, 'options.strategy', 0, 4, 0);
  }

  /** Starts a new compressed stream. */
  reset() {
    if (this.#isBusy) throw new Error('Cannot reset zlib stream while a write is in progress');
    const { compresses, parameters, dictionary, windowBits, level, memLevel, strategy, rejectsGarbage } = this;
    this.ended = this.hasOutput = false;
    if (this.isZstd) this.codec = binding.openZstd(compresses, parameters, dictionary, this.pledgedSize);
    else if (this.isBrotli) this.codec = binding.openBrotli(compresses, parameters, dictionary);
    else this.codec = binding.openFlate(compresses, windowBits, level, memLevel, strategy, dictionary, rejectsGarbage);
    if (this.codec !== undefined) return;
    const blamesParameter = this.isZstd && parameters.length > 0;
    throw createCodedError('ERR_ZLIB_INITIALIZATION_FAILED', blamesParameter ? 'Setting parameter failed' : undefined);
  }

  /** @param {ZlibOutcome} outcome */
  #toError({ 1: errno, 2: message, 3: code }) {
    const { codes, constants } = require('node/zlib/constants');
    const isZstdName = (name) => name.startsWith('ZSTD_error_') && constants[name] === errno;
    code ??= this.isZstd && errno > 0 ? Object.keys(constants).find(isZstdName) : codes[errno];
    return Object.assign(new Error(message), { errno, code });
  }

  /** All earlier input must have been flushed. */
  adjust(level = this.level, strategy = this.strategy) {
    binding.adjust(this.codec, (this.level = level), (this.strategy = strategy));
  }

  close() {
    if (this.codec !== null) binding.close(this.codec);
    this.codec = null;
  }

  #runOnce(input, flush, limit) {
    const outcome = binding.run(this.codec, input, flush, limit);
    if (outcome[0] === null) throw this.#toError(outcome);
    this.bytesRead += outcome[1];
    return outcome;
  }

  /** Converts all of `input` at once. */
  run(input, flush) {
    const { 0: output, 1: read } = this.#runOnce(input, flush, this.maxOutputLength + 1);
    if (output.length > this.maxOutputLength) throw createCodedError('ERR_BUFFER_TOO_LARGE', this.maxOutputLength);
    if (this.rejectsGarbage && read < input.length) throw createCodedError('ERR_TRAILING_JUNK_AFTER_STREAM_END');
    return output;
  }

  /** Node's low-level call, which packages such as pngjs make. What was left over goes to `writeState`. */
  writeSync(flush, input, inputStart, inputLength, output, outputStart, outputLength) {
    const { 0: made, 1: read } = this.#runOnce(
      input.subarray(inputStart, inputStart + inputLength),
      flush,
      outputLength,
    );
    output.set(made, outputStart);
    this.writeState = [outputLength - made.length, inputLength - read];
  }

  /**
   * Converts `input` in bounded steps, so that memory stays flat whatever the data expands to.
   * @param {Uint8Array} input
   * @param {number} flush
   * @param {(output: any, resume: (() => void) | null) => void} receive calls `resume`, if given, when it wants more
   * @param {(error: Error | null, hasTrailer?: boolean) => void} done says whether input was left after the end
   * @param {(made: number) => number} [stepAfter] the size of the next step, given the output so far
   */
  pump(input, flush, receive, done, stepAfter = () => STEP) {
    let [offset, made, limit, end] = [0, 0, 0, 0];
    // The two functions below hold each other, and with that `input`, until the cycle is broken.
    const finish = (error, hasTrailer) => {
      step = stepped = null;
      done(error, hasTrailer);
    };
    let step = () => {
      if (this.codec === null) return finish(null);
      limit = stepAfter(made);
      end = Math.min(offset + 2 * limit, input.length);
      const piece = end - offset === input.length ? input : input.subarray(offset, end);
      binding.runLater(this.codec, piece, end === input.length ? flush : 0, limit, stepped);
      this.#isBusy = true;
    };
    let stepped = (error, outcome) => {
      this.#isBusy = false;
      if (this.codec === null) return finish(null);
      if (error || outcome[0] === null) return finish(error ?? this.#toError(outcome));
      const { 0: output, 1: read, 2: ended } = outcome;
      offset += read;
      made += output.length;
      this.bytesRead += read;
      this.ended = ended;
      this.hasOutput ||= made > 0;
      if (output.length === limit || (offset === end && end < input.length)) return receive(output, step);
      receive(output, null);
      if (this.rejectsGarbage && offset < input.length) finish(createCodedError('ERR_TRAILING_JUNK_AFTER_STREAM_END'));
      else finish(null, offset < input.length);
    };
    step();
  }
}

module.exports = { Engine, STEP, inRange, asBytes };
