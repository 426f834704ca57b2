// Builders of steps and their arguments, which child.js decodes. Any other JSON value stands for itself.

const GAPS = ['none', 'none', 'none', 'microtask', 'tick', 'tick', 'immediate', 'quiet'];

const argument = {
  undefined: { $: 'undefined' },
  /** For NaN and the infinities. */
  number: (value) => ({ $: 'number', text: String(value) }),
  buffer: (text, repeatCount) => ({ $: 'buffer', text, repeatCount }),
  uint8array: (text) => ({ $: 'uint8array', text }),
  /** An Error whose code is `TEST_${message}`. */
  error: (message) => ({ $: 'error', message }),
  target: (name) => ({ $: 'target', name }),
  /** A function that records each call, and runs `steps` (without gaps) inside the first. */
  callback: (steps) => ({ $: 'callback', steps }),
};

const call = (target, method, ...args) => ({ target, method, args });

const listen = (target, event, steps) => call(target, 'on', event, argument.callback(steps));

/** Listeners for a random subset of `events`. */
const listenToSome = (random, target, events, probability = 0.7) =>
  events.filter(() => random.chance(probability)).map((event) => listen(target, event));

/** Gives each step a random gap. */
const addGaps = (random, steps, gaps = GAPS) => steps.map((step) => ({ ...step, gap: random.pick(gaps) }));

/** The properties `keys` of `object`, for `getState`. */
const pick = (object, keys) => object && Object.fromEntries(keys.map((key) => [key, object[key]]));

module.exports = { argument, call, listen, listenToSome, addGaps, pick };
