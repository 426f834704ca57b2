// The value that AsyncLocalStorage carries from where work is started to where it continues.
//
// It is `undefined`, or an immutable list of `{ key, value, next }`. Programs use few keys, so a list is the cheapest.

const { peekContext, swapContext } = internalBinding('tasks');

/**
 * The entry for `key` in a context.
 * @param {any} context
 * @param {unknown} key
 * @returns {{ value: any } | undefined}
 */
function find(context, key) {
  let entry = context;
  while (entry !== undefined && entry.key !== key) entry = entry.next;
  return entry;
}

/**
 * A copy of a context that has nothing for `key`.
 * @param {any} context
 * @param {unknown} key
 */
function without(context, key) {
  let next;
  for (let entry = context; entry !== undefined; entry = entry.next) {
    if (entry.key !== key) next = { key: entry.key, value: entry.value, next };
  }
  return next;
}

/** @type {(context: any, key: unknown, value: unknown) => any} */
const withEntry = (context, key, value) => ({ key, value, next: without(context, key) });

/** The main script has the id 1. */
let lastAsyncId = 1;

/** @returns {number} an id that no other async resource of this thread has */
const createAsyncId = () => ++lastAsyncId;

module.exports = { current: peekContext, enter: swapContext, find, without, withEntry, createAsyncId };
