// The parts of V8's serialisation format that JavaScript reads and writes.

const code = (letter) => letter.charCodeAt(0);
const codes = (table) => Object.fromEntries(Object.entries(table).map(([name, letter]) => [name, code(letter)]));

const TAG = codes({
  version: '\xff',
  bigint: 'Z',
  date: 'D',
  trueObject: 'y',
  falseObject: 'x',
  numberObject: 'n',
  bigintObject: 'z',
  stringObject: 's',
  regexp: 'R',
  map: ';',
  mapEnd: ':',
  set: "'",
  setEnd: ',',
  buffer: 'B',
  resizableBuffer: '~',
  transferredBuffer: 't',
  sharedBuffer: 'u',
  view: 'V',
  host: '\\',
  error: 'r',
  message: 'm',
  stack: 's',
  cause: 'c',
  errorEnd: '.',
});

const VIEW_TAGS = codes({
  Int8Array: 'b',
  Uint8Array: 'B',
  Uint8ClampedArray: 'C',
  Int16Array: 'w',
  Uint16Array: 'W',
  Int32Array: 'd',
  Uint32Array: 'D',
  Float16Array: 'h',
  Float32Array: 'f',
  Float64Array: 'F',
  BigInt64Array: 'q',
  BigUint64Array: 'Q',
  DataView: '?',
});

const VIEW_FLAGS = { lengthTracking: 1, resizable: 2 };

const ERROR_TAGS = codes({
  EvalError: 'E',
  RangeError: 'R',
  ReferenceError: 'F',
  SyntaxError: 'S',
  TypeError: 'T',
  URIError: 'U',
});

/** A flag's place is its bit. V8 keeps the seventh for one of its own. */
const REGEXP_FLAGS = 'gimyus-dv';

module.exports = { VERSION: 15, TAG, VIEW_FLAGS, VIEW_TAGS, ERROR_TAGS, REGEXP_FLAGS };
