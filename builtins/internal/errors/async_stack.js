// A system error that comes from the event loop has no stack frames, so it does not show which call failed.

/**
 * Rejects with `error`, whose stack then lists the async functions that await the result. Resolve the operation's
 * promise with the returned one.
 * @param {Error & { errno?: number }} error is left unchanged unless it is a system error
 * @returns {Promise<never>}
 */
async function rejectWithAsyncStack(error) {
  if (error.errno < 0) {
    // The operation's promise subscribes to this one in a microtask, which runs between these two.
    await undefined;
    await undefined;
    primordials.captureStackTrace(error, rejectWithAsyncStack);
  }
  throw error;
}

module.exports = { rejectWithAsyncStack };
