// mote:gpio. gpio.d.ts documents the interface.

const EventEmitter = require('node/events');
const {
  validateBoolean,
  validateInt32,
  validateNumber,
  validateOneOf,
  validateString,
} = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { binding, explain, entries, devicePath, withOptions } = require('internal/hardware');

// The kernel's line flags, from linux/gpio.h.
const USED = 1;
const ACTIVE_LOW = 2;
const FLAGS = {
  direction: { input: 4, output: 8, 'as-is': 0 },
  edge: { none: 0, rising: 16, falling: 32, both: 48 },
  drive: { 'push-pull': 0, 'open-drain': 64, 'open-source': 128 },
  bias: { 'as-is': 0, 'pull-up': 256, 'pull-down': 512, none: 1024 },
};
const ELECTRICAL_FLAGS = [FLAGS.direction, FLAGS.drive, FLAGS.bias]
  .flatMap(Object.values)
  .reduce((mask, flag) => mask | flag);
/** The settings that only one direction has, each with the value that means "unused". */
const ONLY_FOR = { input: { edge: 'none', debounce: 0 }, output: { drive: 'push-pull', value: undefined } };
const DEFAULTS = { direction: 'input', bias: 'as-is', activeLow: false, ...ONLY_FOR.input, ...ONLY_FOR.output };
const MAX_DEBOUNCE = 60_000;

const CURES = {
  ENOENT: "require('mote:gpio').list() gives the chips. A container needs the device passed in",
  ENOTTY: 'It is not a GPIO chip',
  EINVAL: 'The chip refuses these settings, or the kernel is older than Linux 5.10',
  ENXIO: 'This line cannot raise interrupts, so it cannot report edges',
  ENODEV: 'The chip is gone, or this line cannot report edges',
  EPERM: "Only a line with the direction 'output' can be written",
};

/** Keeps lines from the collector, which would release one while the program relies on its level. */
const openLines = new Set();

function describe(path) {
  try {
    const [label, lines] = binding.describeChip(path);
    const line = ({ name, consumer, flags }, offset) => {
      const direction = flags & FLAGS.direction.output ? 'output' : 'input';
      return { offset, name, direction, used: (flags & USED) !== 0, consumer };
    };
    return { path, label, lines: lines.map(line) };
  } catch (error) {
    throw explain(error, path, CURES);
  }
}

/** Every chip, with its lines. */
function list() {
  // A Raspberry Pi keeps a chip's former number as a link.
  const isLink = (path) => require('node/fs').lstatSync(path).isSymbolicLink();
  const paths = entries('/dev', /^gpiochip\d+$/).map((name) => `/dev/${name}`);
  return paths.filter((path) => !isLink(path)).map(describe);
}

function locate(line, chip) {
  const path = devicePath(chip ?? 0, 'options.chip', '/dev/gpiochip');
  if (typeof line === 'number') {
    validateInt32(line, 'line', 0);
    return { path, offset: line };
  }
  if (typeof line !== 'string') throw createCodedError('ERR_INVALID_ARG_TYPE', 'line', ['string', 'number'], line);
  const chips = chip === undefined ? list() : [describe(path)];
  const found = chips.flatMap(({ path, lines }) =>
    lines.filter(({ name }) => name === line && name !== '').map(({ offset }) => ({ path, offset })),
  );
  if (found.length === 1) return found[0];
  if (found.length > 1) {
    throw createCodedError(
      'ERR_GPIO_LINE_AMBIGUOUS',
      line,
      found.map((at) => `${at.path} line ${at.offset}`).join(', '),
    );
  }
  const reason = chips.length ? "require('mote:gpio').list() gives the names" : '/dev has no GPIO chip';
  throw createCodedError('ERR_GPIO_LINE_NOT_FOUND', `named '${line}'`, reason);
}

function toLevel(value, name) {
  if (value === 1 || value === true) return true;
  if (value === 0 || value === false) return false;
  throw createCodedError('ERR_INVALID_ARG_VALUE', name, value, 'must be 0, 1 or a boolean');
}

/** @returns {[flags: number, value: boolean, microseconds: number]} */
function encode(settings) {
  validateBoolean(settings.activeLow, 'options.activeLow');
  validateNumber(settings.debounce, 'options.debounce', 0, MAX_DEBOUNCE);
  let flags = settings.activeLow ? ACTIVE_LOW : 0;
  for (const [name, choices] of Object.entries(FLAGS)) {
    validateOneOf(settings[name], `options.${name}`, Object.keys(choices));
    flags |= choices[settings[name]];
  }
  for (const [direction, unused] of Object.entries(ONLY_FOR)) {
    const name = Object.keys(unused).find((name) => settings[name] !== unused[name]);
    if (name === undefined || direction === settings.direction) continue;
    throw createCodedError(
      'ERR_INVALID_ARG_VALUE',
      `options.${name}`,
      settings[name],
      `needs the direction '${direction}'`,
    );
  }
  if (settings.direction === 'as-is' && settings.bias !== 'as-is') {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.bias', settings.bias, 'needs a direction');
  }
  return [flags, toLevel(settings.value ?? 0, 'options.value'), Math.ceil(settings.debounce * 1000)];
}

class Line extends EventEmitter {
  #native;
  #settings;
  #isWatched = false;
  #isReferenced = true;
  #lastEdge = 0;

  constructor(line, options) {
    super();
    const { chip, consumer, ...settings } = withOptions({ chip: undefined, consumer: 'mote', ...DEFAULTS }, options);
    validateString(consumer, 'options.consumer');
    const encoded = encode(settings);
    const { path, offset } = locate(line, chip);
    this.chip = path;
    this.offset = offset;
    try {
      this.#native = binding.requestLine(path, offset, consumer, ...encoded);
    } catch (error) {
      const count = error.code === 'EINVAL' ? describe(path).lines.length : Infinity;
      if (offset >= count)
        throw createCodedError('ERR_GPIO_LINE_NOT_FOUND', offset, `${path} has lines 0 to ${count - 1}`);
      throw this.#explain(error);
    }
    openLines.add(this);
    this.#adopt(settings);
  }

  #explain(error) {
    if (this.closed && error.code === 'EBADF')
      return createCodedError('ERR_DEVICE_CLOSED', `${this.chip} line ${this.offset}`);
    const EBUSY = () => {
      const { consumer } = describe(this.chip).lines[this.offset];
      return `The line is in use by ${consumer ? `'${consumer}'` : 'the kernel'}: close it there, or disable that driver`;
    };
    return explain(error, this.chip, { ...CURES, EBUSY }, `line ${this.offset}`);
  }

  #adopt(settings) {
    this.#settings = settings;
    if (settings.edge !== 'none' && !this.#isWatched) {
      binding.watchLine(this.#native, this.#onEdge.bind(this), (error) => {
        this.close();
        this.emit('error', this.#explain(error));
      });
      this.#isWatched = true;
    }
    this.#reviewKeepAlive();
  }

  #onEdge(isRising, seconds, nanoseconds, number) {
    if (this.closed) return;
    // The kernel numbers edges from 1, and afresh when their detection restarts.
    const missed = number > this.#lastEdge ? number - this.#lastEdge - 1 : 0;
    this.#lastEdge = number;
    const timestamp = BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
    this.emit('edge', { edge: isRising ? 'rising' : 'falling', value: isRising ? 1 : 0, timestamp, missed });
  }

  #reviewKeepAlive() {
    binding.refLine(this.#native, this.#isReferenced && this.#settings.edge !== 'none' && !this.closed);
    return this;
  }

  get closed() {
    return !openLines.has(this);
  }

  read() {
    try {
      return binding.readLine(this.#native);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  write(value) {
    try {
      binding.writeLine(this.#native, toLevel(value, 'value'));
    } catch (error) {
      throw this.#explain(error);
    }
    this.#settings.value = value;
  }

  configure(options) {
    const { direction } = withOptions(this.#settings, options);
    const unused = { ...(direction !== 'input' && ONLY_FOR.input), ...(direction !== 'output' && ONLY_FOR.output) };
    const settings = withOptions({ ...this.#settings, ...unused }, options);
    let [flags, value, microseconds] = encode(settings);
    try {
      // From Linux 6.10, a configuration with no direction is ignored, so this repeats the line's present state.
      if (direction === 'as-is') {
        const state = binding.describeChip(this.chip)[1][this.offset]?.flags ?? FLAGS.direction.input;
        flags |= state & ELECTRICAL_FLAGS;
        value = (binding.readLine(this.#native) === 1) !== (settings.activeLow !== this.#settings.activeLow);
        if (flags & FLAGS.direction.output) settings.value = value;
      }
      binding.configureLine(this.#native, flags, value, microseconds);
    } catch (error) {
      throw this.#explain(error);
    }
    this.#adopt(settings);
  }

  ref() {
    this.#isReferenced = true;
    return this.#reviewKeepAlive();
  }

  unref() {
    this.#isReferenced = false;
    return this.#reviewKeepAlive();
  }

  close() {
    if (!openLines.delete(this)) return;
    binding.releaseLine(this.#native);
    process.nextTick(() => this.emit('close'));
  }

  [Symbol.dispose]() {
    this.close();
  }
}

/** @type {(line: number | string, options?: object) => Line} */
const open = (line, options) => new Line(line, options);

module.exports = { open, list, Line };
