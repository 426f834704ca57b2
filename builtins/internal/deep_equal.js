// Deep comparison in three strengths: loose, strict, and partial (strict, but `actual` may hold more).

const { ifLoaded } = require('bootstrap/loader');
const { isNonNullObject } = require('internal/util');

const { classOf, namedKeys, internalValues } = internalBinding('types');

const { is, keys: enumerableNames, getOwnPropertySymbols, getPrototypeOf, hasOwn } = Object;
const { propertyIsEnumerable, toString: tagOf } = Object.prototype;
const TAG = Symbol.toStringTag;
const BOXES = { __proto__: null, Number, String, Boolean, BigInt, Symbol };

const isEnumerable = (object, key) => propertyIsEnumerable.call(object, key);

function kindOf(value) {
  const kind = classOf(value);
  if (kind === 'Proxy' && Array.isArray(value)) return 'Array';
  if (kind === 'Object' || kind === 'Proxy' || kind === 'Module') return value instanceof Error ? 'Error' : 'Object';
  return kind;
}

function haveSameClass(a, b) {
  if (a.constructor === undefined || (hasOwn(a, 'constructor') && a.constructor?.prototype !== getPrototypeOf(a))) {
    return getPrototypeOf(a) === getPrototypeOf(b);
  }
  return a.constructor === b.constructor;
}

function bytesOf(value) {
  return ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);
}

/** Whether the items of `part` all stand in `whole`, in order. */
function isSubsequence(whole, part, same) {
  let found = 0;
  for (let i = 0; found < part.length && whole.length - i >= part.length - found; i++) {
    if (same(whole[i], part[found])) found++;
  }
  return found === part.length;
}

class Comparison {
  /** @param {{ isLoose?: boolean, isPartial?: boolean, checksClass?: boolean }} strength */
  constructor({ isLoose = false, isPartial = false, checksClass = false }) {
    this.isLoose = isLoose;
    this.isPartial = isPartial;
    this.checksClass = checksClass;
    /** The objects on the way down, on each side, to notice cycles. */
    this.leftPath = [];
    this.rightPath = [];
  }

  equal(a, b) {
    if (is(a, b)) return true;
    if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) {
      return this.isLoose && !isNonNullObject(a) && !isNonNullObject(b) && a == b;
    }
    const kind = kindOf(a);
    if (kind !== kindOf(b) || (this.checksClass && !haveSameClass(a, b))) return false;
    if (a[TAG] !== b[TAG] && tagOf.call(a) !== tagOf.call(b)) return false;

    const { leftPath, rightPath } = this;
    if (leftPath.includes(a) || rightPath.includes(b)) return leftPath.includes(a) && rightPath.includes(b);
    leftPath.push(a);
    rightPath.push(b);
    const isEqual = this.contents(a, b, kind) && this.properties(a, b, kind === 'Array' || ArrayBuffer.isView(a));
    leftPath.pop();
    rightPath.pop();
    return isEqual;
  }

  /** Whether `actual` has as many of something as it should. */
  enough(actual, expected) {
    return this.isPartial ? actual >= expected : actual === expected;
  }

  keysOf(value, isIndexed) {
    if (isIndexed) {
      const keys =
        classOf(value) === 'Proxy'
          ? Reflect.ownKeys(value).filter((key) => isEnumerable(value, key) && !/^(?:0|[1-9]\d*)$/.test(String(key)))
          : namedKeys(value, false);
      return this.isLoose ? keys.filter((key) => typeof key === 'string') : keys;
    }
    /** @type {(string | symbol)[]} */
    const keys = enumerableNames(value);
    if (this.isLoose) return keys;
    const symbols = getOwnPropertySymbols(value);
    return symbols.length === 0 ? keys : keys.concat(symbols.filter((key) => isEnumerable(value, key)));
  }

  properties(a, b, isIndexed) {
    const keys = this.keysOf(b, isIndexed);
    const ours = this.isPartial ? keys : this.keysOf(a, isIndexed);
    if (ours.length !== keys.length) return false;
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      if ((this.isPartial || ours[i] !== key) && !isEnumerable(a, key)) return false;
      const left = a[key];
      const right = b[key];
      // Most values are the same primitive, and a call costs more than this test.
      if ((left !== right || left === 0) && !this.equal(left, right)) return false;
    }
    return true;
  }

  /** Compares what two objects of one kind hold besides their properties. */
  contents(a, b, kind) {
    switch (kind) {
      case 'Object':
        return a[TAG] === undefined || this.hostObjects(a, b);
      case 'Array':
        return this.enough(a.length, b.length) && (this.isPartial ? this.partOfArray(a, b) : this.arrays(a, b));
      case 'Date':
        return is(Date.prototype.getTime.call(a), Date.prototype.getTime.call(b));
      case 'RegExp':
        return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
      case 'Error':
        return this.errors(a, b);
      case 'Map':
      case 'Set':
        return this.collections(a, b, kind === 'Map');
      case 'WeakMap':
      case 'WeakSet':
      case 'Promise':
        return false;
      case 'ArrayBuffer':
      case 'SharedArrayBuffer':
      case 'DataView':
        return this.binary(bytesOf(a), bytesOf(b), kind);
      default:
        if (kind in BOXES) return is(BOXES[kind].prototype.valueOf.call(a), BOXES[kind].prototype.valueOf.call(b));
        return !ArrayBuffer.isView(a) || this.binary(a, b, kind);
    }
  }

  /** Classes of the runtime that keep their value in private fields. */
  hostObjects(a, b) {
    if (a[TAG] === 'URL') return a.href === b.href;
    if (['Blob', 'File'].includes(a[TAG])) return a.size === b.size && a.type === b.type;
    const keys = ifLoaded('node/crypto/keys/key_object');
    const [first, second] = [keys?.recordOf(a), keys?.recordOf(b)];
    if (first === undefined || second === undefined) return first === second;
    const getAttributes = (key) => ({ ...ifLoaded('web/crypto/key')?.slotsOf(key), record: null, shown: null });
    return keys.isSameKey(first, second) && this.equal(getAttributes(a), getAttributes(b));
  }

  arrays(a, b) {
    for (let i = 0; i < a.length; i++) {
      const left = a[i];
      const right = b[i];
      if (left === right && left) continue;
      if (left === undefined || right === undefined) {
        if (!hasOwn(a, i) && !hasOwn(b, i)) return this.sparseArrays(a, b, i);
        if (hasOwn(a, i) !== hasOwn(b, i) && right !== null) return false;
      }
      if (!this.equal(left, right)) return false;
    }
    return true;
  }

  /** Goes by the keys from the first shared hole on, since the length may be far greater than their number. */
  sparseArrays(a, b, start) {
    const indices = (array) => enumerableNames(array).filter((key) => Number(key) > start);
    const left = indices(a);
    return left.length === indices(b).length && left.every((key) => hasOwn(b, key) && this.equal(a[key], b[key]));
  }

  partOfArray(a, b) {
    // Goes by the keys, since the length of a sparse array may be far greater than their number.
    const getItems = (array) => {
      const values = Object.values(array);
      values.length -= this.keysOf(array, true).filter((key) => typeof key === 'string').length;
      return values;
    };
    return isSubsequence(getItems(a), getItems(b), (left, right) => this.equal(left, right));
  }

  binary(a, b, kind) {
    if (!this.enough(a.length, b.length)) return false;
    if (a.length !== b.length) return isSubsequence(a, b, is);
    if (this.isLoose && kind.startsWith('Float')) return isSubsequence(a, b, (left, right) => left === right);
    return require('node/buffer').Buffer.compare(bytesOf(a), bytesOf(b)) === 0;
  }

  errors(a, b) {
    for (const key of ['message', 'name', 'cause', 'errors']) {
      const isOpen = this.isPartial && (b[key] === undefined || (key === 'message' && b[key] === ''));
      if (!isOpen && !isEnumerable(b, key) && !this.equal(a[key], b[key])) return false;
    }
    return this.enough(Number(hasOwn(a, 'cause')), Number(hasOwn(b, 'cause')));
  }

  /** Pairs each entry of `b` with one of `a`: by its key where that is enough, or else by searching. */
  collections(a, b, isMap) {
    const step = isMap ? 2 : 1;
    const { has, get } = /** @type {any} */ (isMap ? Map : Set).prototype;
    const ours = internalValues(a);
    const theirs = internalValues(b);
    if (!this.enough(ours.length, theirs.length)) return false;

    const paired = new Set();
    const wanted = [];
    for (let i = 0; i < theirs.length; i += step) {
      const key = theirs[i];
      if (has.call(a, key) && (!isMap || this.equal(get.call(a, key), theirs[i + 1]))) paired.add(key);
      else if (this.isLoose || isNonNullObject(key)) wanted.push(i);
      else return false;
    }
    if (wanted.length === 0) return true;

    const free = [];
    for (let i = 0; i < ours.length; i += step) if (!paired.has(ours[i])) free.push(i);
    const fits = (i, j) => this.equal(ours[i], theirs[j]) && (!isMap || this.equal(ours[i + 1], theirs[j + 1]));
    return this.isPartial || this.isLoose ? canPairAll(free, wanted, fits) : pairInTurn(free, wanted, fits);
  }
}

/** For an equivalence, the first fit is as good as any. Trying both ends is linear for the same or the reverse order. */
function pairInTurn(free, wanted, fits) {
  let first = 0;
  return wanted.every((entry) => {
    if (fits(free[first], entry)) return ++first > 0;
    const at = free.findLastIndex((candidate, i) => i > first && fits(candidate, entry));
    return at !== -1 && free.splice(at, 1).length > 0;
  });
}

/** Where one candidate may fit entries that differ, an earlier pair gives way if it has another choice. */
function canPairAll(free, wanted, fits) {
  const holders = new Map();
  const open = new Set(free);
  const place = (entry, tried) => {
    let choice = open.values().find((candidate) => fits(candidate, entry));
    choice ??= [...holders.keys()].find(
      (taken) => !tried.has(taken) && fits(taken, entry) && place(holders.get(taken), tried.add(taken)),
    );
    if (choice === undefined) return false;
    open.delete(choice);
    holders.set(choice, entry);
    return true;
  };
  return wanted.every((entry) => place(entry, new Set()));
}

/** @type {(actual: unknown, expected: unknown) => boolean} */
exports.isLooselyEqual = (actual, expected) => new Comparison({ isLoose: true }).equal(actual, expected);

/** @type {(actual: unknown, expected: unknown, skipPrototype?: boolean) => boolean} */
exports.isStrictlyEqual = (actual, expected, skipPrototype) =>
  is(actual, expected) || new Comparison({ checksClass: !skipPrototype }).equal(actual, expected);

/** @type {(actual: unknown, expected: unknown) => boolean} */
exports.isPartlyEqual = (actual, expected) => new Comparison({ isPartial: true }).equal(actual, expected);
