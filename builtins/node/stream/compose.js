// `stream.compose`: a pipeline behind one Duplex.

const { createCodedError } = require('internal/errors');
const { bridge } = require('node/stream/bridge');
const { destroy } = require('node/stream/destroy');
const { duplexFrom } = require('node/stream/duplex_from');
const { finished } = require('node/stream/finished');
const { run } = require('node/stream/pipeline');
const status = require('node/stream/status');

const { isNodeStream, isWebPair } = status;

const canRead = (stage) => status.isReadable(stage) || status.isWebReadable(stage) || isWebPair(stage);
const canWrite = (stage) => status.isWritable(stage) || status.isWebWritable(stage) || isWebPair(stage);

/** One side of a stage as a Node stream. The pipeline reports a web stream's errors, so its adapter need not. */
function sideOf(stage, side) {
  if (isNodeStream(stage)) return stage;
  return require('node/stream/from_web')
    [side](isWebPair(stage) ? stage[side] : stage)
    .on('error', () => {});
}

/** @param {...any} given */
function compose(...given) {
  if (given.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'streams');
  if (given.length === 1) return duplexFrom(given[0], 'body');

  const last = given.length - 1;
  const stages = given.map((stage, index) => {
    if (typeof stage === 'function' && (index === 0 || index === last)) stage = duplexFrom(stage, 'body');
    if (!isNodeStream(stage) && !status.isWebStream(stage)) return stage;
    const lacking = (index < last && !canRead(stage) && 'readable') || (index > 0 && !canWrite(stage) && 'writable');
    if (lacking)
      throw createCodedError('ERR_INVALID_ARG_VALUE', `streams[${index}]`, given[index], `must be ${lacking}`);
    return stage;
  });

  const tail = run(stages, (error) => settle(error));
  const sink = canWrite(stages[0]) ? sideOf(stages[0], 'writable') : null;
  const source = canRead(tail) ? sideOf(tail, 'readable') : null;
  const { duplex, settle } = bridge({
    sink,
    source,
    whenFlushed: (flushed) => finished(isWebPair(tail) ? tail.readable : tail, flushed),
    tearDown(error) {
      destroy(isNodeStream(tail) ? tail : (source ?? sink), error);
    },
  });
  if (!isNodeStream(tail)) source?.on('error', (error) => duplex.destroy(error));
  return duplex;
}

module.exports = { compose };
