// vm.measureMemory.

const { validateObject, validateOneOf } = require('internal/validators');

let hasWarned = false;

/**
 * Contexts share strings and shapes, so only the upper bound of each one's range has those.
 * @param {{ mode?: string, execution?: string }} [options]
 */
function measureMemory(options = {}) {
  if (!hasWarned)
    process.emitWarning(
      'vm.measureMemory is an experimental feature and might change at any time',
      'ExperimentalWarning',
    );
  hasWarned = true;
  validateObject(options, 'options');
  const { mode = 'summary', execution = 'default' } = options;
  validateOneOf(mode, 'options.mode', ['summary', 'detailed']);
  validateOneOf(execution, 'options.execution', ['default', 'eager']);
  if (execution === 'eager') internalBinding('process').collectGarbage();
  const { heapUsed } = process.memoryUsage();
  const describeSize = (size, sharedSize) => ({ jsMemoryEstimate: size, jsMemoryRange: [size, size + sharedSize] });
  const total = describeSize(heapUsed, 0);
  if (mode === 'summary') return Promise.resolve({ total });
  const sizes = internalBinding('vm').measureRealms();
  const sharedSize = Math.max(
    sizes.reduce((rest, size) => rest - size, heapUsed),
    0,
  );
  const [current, ...other] = sizes.map((size) => describeSize(size, sharedSize));
  return Promise.resolve({ total, current, other });
}

module.exports = { measureMemory };
