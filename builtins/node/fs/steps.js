// Runs a generator of steps synchronously or not, so that a job of many calls is written once.

const { SYNC } = require('node/fs/arguments');

/**
 * A step is a function of `done`. The generator is resumed with the step's result, or has its error thrown in.
 * @param {import('node/fs/arguments').Done} done
 * @param {Generator<(done: any) => any, any, any>} steps
 */
module.exports = function runSteps(done, steps) {
  if (done === SYNC) {
    let state = steps.next();
    while (!state.done) {
      let result;
      try {
        result = state.value(SYNC);
      } catch (error) {
        state = steps.throw(error);
        continue;
      }
      state = steps.next(result);
    }
    return state.value;
  }
  const resume = (error, result) => {
    let state;
    try {
      state = error ? steps.throw(error) : steps.next(result);
      if (!state.done) return state.value(resume);
    } catch (failure) {
      return done(failure);
    }
    if (state.value === undefined) done(null);
    else done(null, state.value);
  };
  process.nextTick(resume);
};
