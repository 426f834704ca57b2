// Awkward arguments. Each is made afresh from a number, so that a call can be repeated with one argument changed.
const { Random } = require('../random');

// None names a descriptor that the runtime may be using: the sandbox allows only 250.
const SMALL_NUMBERS = [0, 0, -0, 1, 1, 2, -1, -2, 0.5, 255, 256, 512, Number.NaN, Number.MIN_VALUE];
const HUGE_NUMBERS = [
  65535,
  65536,
  2 ** 31 - 1,
  2 ** 31,
  -(2 ** 31),
  -(2 ** 31) - 1,
  2 ** 32 - 1,
  2 ** 32,
  2 ** 53 - 1,
];
HUGE_NUMBERS.push(2 ** 53, 2 ** 63, 2 ** 64, 1e308, Infinity, -Infinity, 2n ** 63n, -(2n ** 63n), 2n ** 200n);
const TEXTS = [
  '',
  'a',
  'file',
  'folder',
  '.',
  '..',
  '\0',
  'a\0b',
  'é',
  '\ud800',
  '\udc00😀',
  'a\r\nb',
  '%',
  '%ff',
  '0',
];
TEXTS.push(
  '__proto__',
  'utf8',
  'utf16le',
  'hex',
  'base64',
  'latin1',
  'buffer',
  'data',
  'error',
  'close',
  'w+',
  '{"a":1}',
);
TEXTS.push(
  '127.0.0.1',
  '::1',
  'fe80::1%lo',
  'http://127.0.0.1:1/',
  'file:///scratch/file',
  'x'.repeat(5000),
  '€'.repeat(99),
);
const VIEWS = [Uint8Array, Uint8Array, Uint16Array, Int32Array, Float64Array, BigInt64Array, DataView];
const CLOSERS = ['close', 'destroy', 'end', 'terminate', 'abort', 'cancel', 'final', 'digest', 'reset', 'clear'];
/** Each moves or frees the storage of an array or an object. */
const UPHEAVALS = [
  (container) => Object.keys(container).forEach((key) => void delete container[key]),
  (container) => (container.length = 0),
  (container) => Object.assign(container, Array(40).fill(1)),
  (container) => (container[999] = {}),
  Object.freeze,
];
const MAX_DEPTH = 2;
const MAX_AMBUSHES = 4;

function quietly(body) {
  try {
    return body();
  } catch {}
}

/** Closes a handle in every way that it has. */
function shut(handle) {
  if (Object(handle) === handle && handle !== process) for (const name of CLOSERS) quietly(() => handle[name]());
}

/** The arguments of one call. Their getters and callbacks turn on the call while it runs. */
class Scene {
  #buffers = [];
  #containers = [];
  #ambushes = 0;

  /** `words` and `things` are valid input for the module. `again` repeats the call. `results` get closed later. */
  constructor({ subject, words, things, results, isCostly, again }) {
    Object.assign(this, { subject, words, things, results, isCostly, again });
  }

  #spoil(buffer, random) {
    if (buffer.resizable && !buffer.detached && !random.oneIn(3)) buffer.resize(random.pick([0, 1, 7, 128]));
    else if (buffer instanceof ArrayBuffer && !buffer.detached) buffer.transfer();
  }

  #ambush(random) {
    if (this.#ambushes++ >= MAX_AMBUSHES) return;
    switch (random.below(5)) {
      case 0:
        throw new Error('ambush');
      case 1:
        return quietly(this.again);
      case 2:
        return shut(this.subject);
      default:
        if (ArrayBuffer.isView(this.subject) && this.subject.buffer.resizable) this.#buffers.push(this.subject.buffer);
        for (const buffer of this.#buffers) this.#spoil(buffer, random);
        for (const container of Array.isArray(this.subject) ? [this.subject] : this.#containers) {
          quietly(() => random.pick(UPHEAVALS)(container));
        }
        if (this.subject instanceof RegExp) this.subject.compile('(b)(c)?', 'g');
    }
  }

  #number(random) {
    return random.pick(this.isCostly || random.oneIn(2) ? SMALL_NUMBERS : HUGE_NUMBERS);
  }

  #text(random) {
    return random.pick(this.words.length > 0 && random.oneIn(2) ? this.words : TEXTS);
  }

  #binary(random) {
    const size = random.pick([0, 8, 16, 16, 32, 32, 64]);
    const Memory = random.oneIn(8) ? SharedArrayBuffer : ArrayBuffer;
    const buffer = new Memory(size, random.oneIn(2) ? { maxByteLength: 128 } : undefined);
    new Uint8Array(buffer).fill(random.pick([0, 1, 0x30, 0x61, 0xff]));
    const range = random.pick([[], [], [0, size / 8], [Math.min(size, 8)]]);
    const view = random.oneIn(3) ? Buffer.from(buffer, ...range) : new (random.pick(VIEWS))(buffer, ...range);
    // A view can also lie about itself.
    if (random.oneIn(12)) {
      Object.defineProperty(view, random.pick(['length', 'byteLength', 'byteOffset']), { value: 999 });
    }
    this.#buffers.push(buffer);
    if (random.oneIn(4)) this.#spoil(buffer, random);
    return random.oneIn(5) ? buffer : view;
  }

  /** Has any option that it is asked for, now and then. */
  #options(random, depth) {
    const [salt, rarity] = [random.below(2 ** 30), random.pick([1, 3, 8])];
    const get = (_, key) => {
      if (typeof key === 'symbol' || key === 'then' || key === 'fd') return undefined;
      if (key === 'length') return 2;
      const choice = new Random(salt + key);
      if (!choice.oneIn(rarity)) return undefined;
      if (choice.oneIn(6)) this.#ambush(choice);
      return this.#value(choice, depth + 1);
    };
    return new Proxy({ a: 1 }, { get });
  }

  #oddity(random, depth) {
    const inner = () => this.#value(random, depth + 1);
    const get = () => {
      this.#ambush(random);
      return inner();
    };
    const makers = [
      () => Object.create(null),
      () => Object.freeze({}),
      () => Object.defineProperty({}, 'a', { get, enumerable: true }),
      () => Object.defineProperty([inner(), inner()], 0, { get }),
      () => Object.assign([], { 0: inner(), length: this.isCostly ? 3 : 70 }),
      () => new Map([[inner(), inner()]]),
      () => new Error('value', { cause: inner() }),
      () => Promise.resolve(),
      () => new Date(random.pick([Number.NaN, 0, 8.64e15, -8.64e15])),
      () => /(a)|é/gy,
      () => Symbol('value'),
      () => AbortSignal.abort(),
      () => {
        const ring = [];
        ring.push({ ring });
        return ring;
      },
      () => {
        const { proxy, revoke } = Proxy.revocable(random.pick([{}, [], () => {}]), {});
        revoke();
        return proxy;
      },
    ];
    return random.pick(makers)();
  }

  #value(random, depth) {
    const after = (make) => () => {
      this.#ambush(random);
      return make();
    };
    switch (random.below(depth < MAX_DEPTH ? 20 : 11)) {
      case 0:
        return random.pick([undefined, undefined, null, true, false, 1n]);
      case 1:
      case 2:
      case 3:
        return this.#number(random);
      case 4:
      case 5:
      case 6:
      case 7:
        return this.#text(random);
      case 8:
      case 9:
      case 10:
        return this.#binary(random);
      case 11:
      case 12:
        return after(() => random.pick([undefined, true, -1, 'a']));
      case 13:
      case 14:
        return this.#options(random, depth);
      case 15:
        return {
          valueOf: after(() => this.#number(random)),
          toString: after(() => this.#text(random)),
          toJSON: after(() => 1),
        };
      case 16: {
        const items = random.list(4, () => this.#value(random, depth + 1));
        this.#containers.push(random.oneIn(3) ? { ...items, a: {}, toJSON: random.pick(items), b: [] } : items);
        return this.#containers.at(-1);
      }
      case 17:
        return this.#oddity(random, depth);
      default:
        if (this.things.length === 0) return this.#options(random, depth);
        this.results.push(random.pick(this.things)());
        return this.results.at(-1);
    }
  }

  value(seed) {
    return this.#value(new Random(seed), 0);
  }
}

module.exports = { Scene, quietly, shut };
