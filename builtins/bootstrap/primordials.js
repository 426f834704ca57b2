// The few intrinsics that the bootstrap, the loaders, the task queues and error reporting use, taken before a program
// can replace them.

const { call, bind } = Function.prototype;
const uncurry = bind.bind(call);
const text = String.prototype;

module.exports = {
  Error,
  Promise,
  Uint8Array,
  apply: Reflect.apply,
  call: uncurry(call),
  captureStackTrace: Error.captureStackTrace,
  defineProperty: Object.defineProperty,
  getOwnPropertyDescriptor: Object.getOwnPropertyDescriptor,
  hasOwn: Object.hasOwn,
  isArray: Array.isArray,
  keys: Object.keys,
  parseJson: JSON.parse,
  setPrototypeOf: Object.setPrototypeOf,
  tryDefineProperty: Reflect.defineProperty,
  endsWith: uncurry(text.endsWith),
  indexOf: uncurry(text.indexOf),
  lastIndexOf: uncurry(text.lastIndexOf),
  slice: uncurry(text.slice),
  startsWith: uncurry(text.startsWith),
  arrayIndexOf: uncurry(Array.prototype.indexOf),
  arrayJoin: uncurry(Array.prototype.join),
  arraySplice: uncurry(Array.prototype.splice),
};
