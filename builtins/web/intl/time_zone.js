// Time zones for Intl.DateTimeFormat: their offsets and their English names.

const binding = internalBinding('intl');

const YEAR = 31_556_952_000;
const AMERICAN = /^(Eastern|Central|Mountain|Pacific|Atlantic|Alaska|Hawaii-Aleutian) (Standard |Daylight )?Time$/;
const BRITISH = /^((Central|Eastern|Western) European (Standard |Summer )?|British Summer |Gulf Standard )Time$/;

const two = (number) => `${number}`.padStart(2, '0');

function offsetName(offset, isLong) {
  const size = Math.abs(offset);
  const [hours, minutes, seconds] = [Math.floor(size / 3600), Math.floor(size / 60) % 60, size % 60];
  const rest = seconds > 0 ? `:${two(minutes)}:${two(seconds)}` : isLong || minutes > 0 ? `:${two(minutes)}` : '';
  return `GMT${offset < 0 ? '-' : '+'}${isLong ? two(hours) : hours}${rest}`;
}

/** Each locale abbreviates only the names that its readers know. */
function abbreviate(name, isBritish) {
  if (name === 'Coordinated Universal Time') return 'UTC';
  if (name !== 'Greenwich Mean Time' && !(isBritish ? BRITISH : AMERICAN).test(name)) return undefined;
  return name
    .replace('European Standard', 'European')
    .replace('Alaska', 'AK')
    .replace(/[^A-Z]/g, '');
}

class TimeZone {
  #handle;
  #fixedOffset;
  #id;
  #names;

  /**
   * @param {object | undefined} handle
   * @param {number} [fixedOffset] in place of a handle
   */
  constructor(handle, fixedOffset) {
    this.#handle = handle;
    this.#fixedOffset = fixedOffset;
  }

  get id() {
    return (this.#id ??= this.#handle ? binding.zoneId(this.#handle) : offsetName(this.#fixedOffset, true).slice(3));
  }

  /** @param {number} time @returns {number} seconds */
  offset(time) {
    return this.#fixedOffset ?? binding.zoneOffset(this.#handle, time);
  }

  /**
   * @param {number} time
   * @param {string} style a value of the option `timeZoneName`
   * @param {boolean} isBritish
   */
  name(time, style, isBritish) {
    const offset = this.offset(time);
    const isLong = style.startsWith('long');
    this.#names ??= this.#handle ? binding.zoneNames(this.#handle) : [];
    // The names are those in use since 1970.
    const isUnnamed = style.endsWith('Offset') || (time < 0 && this.id !== 'UTC');
    let name = isUnnamed ? undefined : this.#names.find((row) => row[0] === offset && row[1] <= time)?.[2] || undefined;
    if (name !== undefined && style.endsWith('Generic')) {
      if (this.id === 'UTC') return offsetName(0, isLong);
      const shifts = [-0.5, -0.25, 0.25, 0.5].some((years) => this.offset(time + years * YEAR) !== offset);
      // Britain and Ireland name their two seasons apart.
      if (shifts && /^(Greenwich|British|Irish)/.test(name)) name = undefined;
      else if (shifts) name = name.replace(/ (Standard|Daylight|Summer)/, '');
    }
    if (name === undefined || isLong) return name ?? offsetName(offset, isLong);
    return (
      abbreviate(name, isBritish)?.replace(this.id === 'Pacific/Honolulu' ? 'HA' : 'H', 'H') ??
      offsetName(offset, false)
    );
  }
}

const byName = new Map();
let localHandle;
let localZone;

/** @returns {TimeZone} */
function local() {
  const handle = binding.localZone();
  if (handle !== localHandle) [localHandle, localZone] = [handle, new TimeZone(handle)];
  return localZone;
}

/** @type {(name: string) => TimeZone} Takes an IANA name or an offset such as "+05:30". */
function find(name) {
  const [, sign, hours, minutes = 0] = /^([-+])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(name) ?? [];
  if (sign !== undefined) return new TimeZone(undefined, (sign === '-' ? -60 : 60) * (+hours * 60 + +minutes));
  const key = name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  if (!byName.has(key)) {
    const handle = binding.findZone(name);
    if (handle === undefined) throw new RangeError(`Invalid time zone specified: ${name}`);
    byName.set(key, new TimeZone(handle));
  }
  return byName.get(key);
}

module.exports = { TimeZone, find, local };
