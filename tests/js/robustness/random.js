// Seeded input. MOTE_SEED picks other input, and MOTE_ROUNDS multiplies how much of it there is.
const { IS_INSTRUMENTED } = require('../harness');

const SEED = process.env.MOTE_SEED ?? '1';
const ROUNDS = Number(process.env.MOTE_ROUNDS ?? (IS_INSTRUMENTED ? 0.25 : 1));

const scaled = (count) => Math.ceil(count * ROUNDS);

class Random {
  #state = 1;

  /** The same label and seed give the same sequence. */
  constructor(label) {
    if (typeof label === 'number') this.#state = label;
    else for (const letter of SEED + label) this.#state = Math.imul(this.#state ^ letter.codePointAt(0), 16777619);
  }

  /** An integer from 0 up to, but not including, `limit`. */
  below(limit) {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) % limit;
  }

  oneIn(count) {
    return this.below(count) === 0;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  list(longest, make) {
    return Array.from({ length: this.below(longest + 1) }, make);
  }

  /** Up to `longest` of the pieces, end to end. */
  text(pieces, longest) {
    return this.list(longest, () => this.pick(pieces)).join('');
  }

  bytes(longest) {
    return Buffer.from(this.list(longest, () => this.below(256)));
  }

  /** A copy of `bytes` with a few of them changed, dropped or repeated. */
  damage(bytes) {
    const result = [...bytes];
    for (let edits = 1 + this.below(3); edits > 0; edits--) {
      const [at, from] = [this.below(result.length + 1), this.below(result.length + 1)];
      const choices = [[], [this.below(256)], [this.pick([0, 10, 13, 127, 128, 255])], result.slice(from, from + 8)];
      result.splice(at, this.pick([0, 1, 1, 1, 4]), ...this.pick(choices));
    }
    return Buffer.from(result);
  }

  /** `bytes`, cut into pieces. */
  split(bytes) {
    const cuts = [0, ...this.list(4, () => this.below(bytes.length + 1)).sort((a, b) => a - b), bytes.length];
    return cuts.slice(1).map((end, index) => bytes.subarray(cuts[index], end));
  }
}

/** Runs `body(random)` about `count` times, and says in a failure which case it was. */
async function repeat(count, label, body) {
  for (let round = 0; round < scaled(count); round++) {
    try {
      await body(new Random(`${label} ${round}`));
    } catch (cause) {
      throw new Error(`${label}: case ${round} of seed ${SEED}`, { cause });
    }
  }
}

module.exports = { Random, repeat, scaled, SEED, ROUNDS };
