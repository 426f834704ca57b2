const NUMBERS = [0, -0, -1, 0.1, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32, Number.NaN, Infinity, 0n, -(2n ** 70n)];
const KEYS = ['a', 'é', '€', '', '0', '7', '01', '2147483648', '4294967295', '__proto__'];

/** A value that structured clone supports, with shared and cyclic parts. */
module.exports = function clonable(random, depth = 3, earlier = []) {
  const inner = () => clonable(random, depth - 1, earlier);
  const filled = (container, add) => {
    earlier.push(container);
    random.list(4, () => add(container));
    return container;
  };
  const plain = [
    () => random.pick([...NUMBERS, undefined, null, true, false]),
    () => random.text([...KEYS, '\ud800', '\0'], 40),
    () => random.pick(earlier),
    () => new Date(random.below(2 ** 32) * 1000),
    () => new RegExp(random.pick(['a', '€/']), random.pick(['', 'gi', 'dv'])),
    () => Object(random.pick([...NUMBERS, 'a', true])),
    () => random.pick([Uint8Array, Int16Array, Float64Array]).from(random.bytes(9)),
    () => Uint8Array.from(random.bytes(9)).buffer,
  ];
  const field = () => ({ value: inner(), enumerable: true, configurable: true, writable: true });
  const nested = [
    () => filled({}, (object) => Object.defineProperty(object, random.pick(KEYS), field())),
    () => filled([], (array) => array.push(inner())),
    () => filled([], (array) => Object.defineProperty(array, random.pick([0, 2, 9, 'a']), field())),
    () => filled(new Map(), (map) => map.set(random.pick(KEYS), inner())),
    () => filled(new Set(), (set) => set.add(random.pick(NUMBERS))),
  ];
  return random.pick(depth > 0 && !random.oneIn(4) ? nested : plain)();
};
