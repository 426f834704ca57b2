// The seeded order of `--test-randomize`.

/** @type {(randomize?: boolean, seed?: number) => number | undefined} Undefined for declaration order. */
const resolveSeed = (randomize, seed) => seed ?? (randomize ? Math.floor(Math.random() * 2 ** 32) : undefined);

/**
 * @param {number} seed
 * @returns {(items: unknown[], index: number) => void} moves a random item from `index` or after it to `index`
 */
function createPicker(seed) {
  let counter = seed;
  return (items, index) => {
    // A hash of a counter, so that adjacent seeds give unrelated orders.
    counter = (counter + 0x9e3779b9) | 0;
    let hash = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35) >>> 0;
    const chosenIndex = index + Math.floor((hash / 2 ** 32) * (items.length - index));
    [items[index], items[chosenIndex]] = [items[chosenIndex], items[index]];
  };
}

/** @type {(seed: number | undefined) => string[]} The diagnostics that let a run be repeated. */
const describeSeed = (seed) => (seed === undefined ? [] : [`Randomized test order seed: ${seed}`]);

module.exports = { resolveSeed, createPicker, describeSeed };
