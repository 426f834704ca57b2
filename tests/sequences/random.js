/** A deterministic generator, seeded with the text `seed`. */
function createRandom(seed) {
  let state = require('node:zlib').crc32(seed);
  function nextFraction() {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }
  const random = {
    /** An integer from `min` to `max`, inclusive. */
    integer: (min, max) => min + Math.floor(nextFraction() * (max - min + 1)),
    /** True with the given probability. */
    chance: (probability) => nextFraction() < probability,
    pick: (values) => values[random.integer(0, values.length - 1)],
    /** Picks from `[weight, value]` pairs. A value that is a function is called. */
    weighted(pairs) {
      let remainder = nextFraction() * pairs.reduce((sum, [weight]) => sum + weight, 0);
      const [, value] = pairs.find(([weight]) => (remainder -= weight) < 0) ?? pairs.at(-1);
      return typeof value === 'function' ? value() : value;
    },
    /** An array of `min` to `max` results of `create`. */
    repeat: (min, max, create) => Array.from({ length: random.integer(min, max) }, () => create()),
    /** An object that has each key of `choices` with `probability`, and then one of that key's values. */
    options: (choices, probability = 0.3) =>
      Object.fromEntries(
        Object.entries(choices)
          .filter(() => random.chance(probability))
          .map(([key, values]) => [key, random.pick(values)]),
      ),
  };
  return random;
}

module.exports = { createRandom };
