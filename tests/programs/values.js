// Source text of constants. They lie on both sides of each boundary between instructions or representations.

const splitWords = (text) => text.trim().split(/\s+/);

const SMALL_INTEGERS = splitWords('(0) (1) (2) (3) (5) (-1)');
const INTEGERS = [
  ...SMALL_INTEGERS,
  ...splitWords('(31) (32) (127) (128) (-128) (-129) (255) (32767) (32768) (-32768)'),
];
const NUMBERS = [
  ...INTEGERS,
  ...splitWords(`(-0) (0.5) (-1.5) (1.0) NaN Infinity (-Infinity) (2147483647) (2147483648) (-2147483648) (-2147483649)
    (4294967295) (4294967296) (1073741824) (9007199254740991) (1e21) (4611686018427387904) (1e-7)`),
];
const TYPE_NAMES = splitWords(`'undefined' 'object' 'function' 'number' 'string' 'boolean' 'symbol' 'bigint'`);
const STRINGS = splitWords(
  `'' 'a' 'b' 'ab' 'x' '0' '1' '-0' '1.5' '127' 'é' '€' '\\ud83d' 'null' 'number' 'undefined'`,
);
const ODDBALLS = splitWords('undefined null true false');
const PRIMITIVES = [...NUMBERS, ...STRINGS, ...ODDBALLS, ...ODDBALLS];
/** Values of every representation, such as a double that equals an integer, and a rope. */
const OPERANDS = [
  ...PRIMITIVES,
  ...splitWords(`(0n) (1n) (-1n) (127n) (2147483648n) (18446744073709551616n) symbol [] [1] [1,,3] ({}) ({x:1}) ({x:null})
    ({x:undefined,y:0}) ({x:'a',length:2}) Object(1) Object('ab') Object(false) Math.sqrt(1) Math.sqrt(0) (0.5+126.5)
    'a'.concat('b') '€a'.slice(1) ('a'.repeat(600)+'b'.repeat(600)) 'a'.repeat(600).concat('b'.repeat(600))
    createCoercible(()=>1) createCoercible(()=>'a') createCoercible(()=>null) createProxy({x:1}) createProxy([1])
    Object.create(null) Object.create({x:2}) Object.freeze({x:1}) Uint8Array.of(1,2) Float64Array.of(2) (()=>1)`),
];

const FIELD_NAMES = splitWords('x y z');
/** Keys that are safe to store to: none makes an array long. */
const KEYS = splitWords(`0 1 2 5 -1 1.5 -0 'x' 'y' 'z' '0' '1' '-0' '01' symbol null`);
const TYPED_ARRAYS = splitWords(
  'Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float16Array Float32Array Float64Array',
);

const ARITHMETIC_OPERATORS = splitWords('+ + - - * / % & | ^ << >> >>>');
const COMPARISON_OPERATORS = splitWords('< <= > >= == != === !==');
const EQUALITY_OPERATORS = splitWords('== != === !==');
const LOGICAL_OPERATORS = splitWords('&& || ??');

module.exports = {
  ARITHMETIC_OPERATORS,
  COMPARISON_OPERATORS,
  EQUALITY_OPERATORS,
  FIELD_NAMES,
  INTEGERS,
  KEYS,
  LOGICAL_OPERATORS,
  NUMBERS,
  ODDBALLS,
  OPERANDS,
  PRIMITIVES,
  SMALL_INTEGERS,
  STRINGS,
  TYPED_ARRAYS,
  TYPE_NAMES,
  splitWords,
};
