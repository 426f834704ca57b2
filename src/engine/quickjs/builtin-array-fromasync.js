// Array.fromAsync, in place of upstream's script of this name. js_bytecode_autoinit passes the arguments.
(function (createArray, createTypeError, asyncIterator, defineProperty, iterator, call) {
  'use strict';
  const defineElement = (array, index, value) =>
    defineProperty(array, index, { __proto__: null, value, configurable: true, writable: true, enumerable: true });
  return async function fromAsync(items, mapper = undefined, thisArg = undefined) {
    if (mapper !== undefined && typeof mapper !== 'function') throw new createTypeError('mapper is not a function');
    const isConstructor = typeof this === 'function';
    const asyncMethod = items[asyncIterator];
    const method = asyncMethod ?? items[iterator];
    let result;
    let index = 0;
    if (method === undefined || method === null) {
      let length = +items.length;
      length = length > 0 ? length - (length % 1 || 0) : 0;
      result = isConstructor ? new this(length) : createArray(length);
      for (; index < length; index++) {
        const value = await items[index];
        defineElement(result, index, mapper ? await call(thisArg, mapper, value, index) : value);
      }
    } else {
      if (typeof method !== 'function') throw new createTypeError('items is not iterable');
      result = isConstructor ? new this() : [];
      // The method must be read from `items` only once.
      const iterable = { __proto__: null, [asyncMethod ? asyncIterator : iterator]: () => call(items, method) };
      for await (const value of iterable) {
        defineElement(result, index, mapper ? await call(thisArg, mapper, value, index) : value);
        index++;
      }
    }
    result.length = index;
    return result;
  };
});
