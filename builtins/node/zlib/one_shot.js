// The one-shot functions. They make no stream unless the `info` option asks for one.

const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { Engine, STEP, asBytes } = require('node/zlib/engine');

const DATA_TYPES = ['string', 'Buffer', 'TypedArray', 'DataView'];

function toInput(value) {
  const bytes = typeof value === 'string' ? Buffer.from(value) : asBytes(value);
  if (bytes) return bytes;
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'buffer', [...DATA_TYPES, 'ArrayBuffer'], value);
}

/** The engine, and the function that turns its output into the result. */
function open(kind, options) {
  if (!options?.info) return { engine: new Engine(kind, options), present: (buffer) => buffer };
  const stream = new (require('node/zlib/streams')[kind])(options);
  return { engine: stream._handle, present: (buffer) => ({ buffer, engine: stream }) };
}

/** @type {(kind: string, input: any, options?: any) => any} */
function convertSync(kind, input, options) {
  const { engine, present } = open(kind, options);
  try {
    return present(engine.run(toInput(input), engine.finishFlush));
  } finally {
    engine.close();
  }
}

/** @type {(kind: string, input: any, options: any, callback?: Function) => void} */
function convert(kind, input, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  require('internal/validators').validateFunction(callback, 'callback');
  const bytes = toInput(input ?? '');
  const { engine, present } = open(kind, options);
  const parts = [];
  let size = 0;

  function receive(output, resume) {
    if (output.length > 0) parts.push(output);
    size += output.length;
    if (size > engine.maxOutputLength) engine.close();
    resume?.();
  }
  function done(error) {
    engine.close();
    if (size > engine.maxOutputLength) error = createCodedError('ERR_BUFFER_TOO_LARGE', engine.maxOutputLength);
    if (error) return callback(error);
    let output;
    try {
      // At the memory limit this throws, where Buffer.concat could end the process.
      output = parts.length === 1 ? parts[0] : internalBinding('zlib').join(parts);
    } catch (joinError) {
      return callback(joinError);
    }
    callback(null, present(output));
  }
  // A small job stays on this thread; a large one goes to the pool in few steps.
  engine.pump(bytes, engine.finishFlush, receive, done, (made) =>
    made === 0 && bytes.length <= STEP ? STEP : 16 * STEP,
  );
}

function computeChecksum(algorithm, data, start) {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  if (!ArrayBuffer.isView(bytes)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'data', DATA_TYPES, data);
  require('internal/validators').validateUint32(start, 'value');
  return internalBinding('zlib')[algorithm](bytes, start >>> 0);
}

/** @type {(data: string | ArrayBufferView, start?: number) => number} */
const crc32 = (data, start = 0) => computeChecksum('crc32', data, start);

/** @type {(data: string | ArrayBufferView, start?: number) => number} */
const crc32c = (data, start = 0) => computeChecksum('crc32c', data, start);

module.exports = { convert, convertSync, crc32, crc32c };
