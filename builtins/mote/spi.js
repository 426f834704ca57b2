// mote:spi. spi.d.ts documents the interface.

const {
  validateBoolean,
  validateInt32,
  validateInteger,
  validateOneOf,
  validateString,
} = require('internal/validators');
const { binding, entries, withOptions, toBytes, Channel } = require('internal/hardware');

// The kernel's mode bits, from linux/spi/spi.h.
const CLOCK_MODE = 3;
const CHIP_SELECT_HIGH = 4;
const LSB_FIRST = 8;

const FULL_DUPLEX = 3;

const DEFAULTS = { mode: 0, speed: 1_000_000, bitsPerWord: 8, lsbFirst: false, chipSelectHigh: undefined };

const CURES = {
  ENOENT: "Enable the bus and bind the kernel's spidev driver. require('mote:spi').list() gives the devices",
  ENOTTY: 'It is not an SPI device',
  EINVAL: 'The controller refuses this mode, speed or word size, or the data is not whole words',
  EMSGSIZE: "Split the transfer, or raise the kernel's spidev.bufsiz, which is 4096 bytes by default",
};

class Device {
  #channel;
  #speed;
  #bitsPerWord;

  constructor(path, options) {
    validateString(path, 'path');
    const { mode, speed, bitsPerWord, lsbFirst, chipSelectHigh } = withOptions(DEFAULTS, options);
    validateOneOf(mode, 'options.mode', [0, 1, 2, 3]);
    validateInt32(speed, 'options.speed', 1);
    validateInteger(bitsPerWord, 'options.bitsPerWord', 1, 32);
    validateBoolean(lsbFirst, 'options.lsbFirst');
    if (chipSelectHigh !== undefined) validateBoolean(chipSelectHigh, 'options.chipSelectHigh');
    const bits = mode | (lsbFirst ? LSB_FIRST : 0) | (chipSelectHigh ? CHIP_SELECT_HIGH : 0);
    const mask = CLOCK_MODE | LSB_FIRST | (chipSelectHigh === undefined ? 0 : CHIP_SELECT_HIGH);
    this.path = path;
    this.#speed = speed;
    this.#bitsPerWord = bitsPerWord;
    this.#channel = new Channel((device) => binding.configureSpi(device, bits, mask), path, CURES);
  }

  #arguments(data, options) {
    const speed = options === undefined ? this.#speed : withOptions({ speed: this.#speed }, options).speed;
    validateInt32(speed, 'options.speed', 1);
    const bytes = toBytes(data, 'data');
    return [bytes, [bytes.length, FULL_DUPLEX, speed, this.#bitsPerWord, 0, 0]];
  }

  async transfer(data, options) {
    return this.#channel.queue(binding.transferSpi, this.#arguments(data, options));
  }

  transferSync(data, options) {
    return this.#channel.now(binding.transferSpi, this.#arguments(data, options));
  }

  close() {
    return this.#channel.close();
  }

  [Symbol.dispose]() {
    this.close();
  }
}

/** The paths of the devices. */
const list = () => entries('/dev', /^spidev\d+\.\d+$/).map((name) => `/dev/${name}`);

/** @type {(path: string, options?: object) => Device} */
const open = (path, options) => new Device(path, options);

module.exports = { open, list, Device };
