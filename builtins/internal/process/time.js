// process.hrtime.

const { createCodedError } = require('internal/errors');
const { clock } = internalBinding('process');

const fields = new Float64Array(2);

/**
 * @param {[number, number]} [since]
 * @returns {[number, number]} seconds and nanoseconds
 */
function hrtime(since) {
  clock(fields);
  if (since === undefined) return [fields[0], fields[1]];
  require('internal/validators').validateArray(since, 'time');
  if (since.length !== 2) throw createCodedError('ERR_OUT_OF_RANGE', 'time', 2, since.length);
  const seconds = fields[0] - since[0];
  const nanoseconds = fields[1] - since[1];
  return nanoseconds < 0 ? [seconds - 1, nanoseconds + 1e9] : [seconds, nanoseconds];
}

hrtime.bigint = () => {
  clock(fields);
  return BigInt(fields[0]) * 1_000_000_000n + BigInt(fields[1]);
};

module.exports = { hrtime };
