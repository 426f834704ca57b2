// Says that a timer's delay was replaced by 1.

const said = new Set();

/** @param {number} delay */
module.exports = (delay) => {
  let [type, fault] = ['TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer'];
  if (!(delay > 0)) {
    [type, fault] =
      delay < 0 ? ['TimeoutNegativeWarning', 'is a negative number'] : ['TimeoutNaNWarning', 'is not a number'];
    if (said.has(type)) return;
    said.add(type);
  }
  process.emitWarning(`${delay} ${fault}.\nTimeout duration was set to 1.`, type);
};
