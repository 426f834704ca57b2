// Inputs that the tables share.

/** Returns a dense array of `createElement(index)`. */
function createList(length, createElement = (index) => index) {
  const list = [];
  for (let index = 0; index < length; index++) list.push(createElement(index));
  return list;
}

/** Returns a flat string of `length` code units that repeats `unit`. */
function createText(length, unit = 'The quick brown fox, 12 dogs.\n') {
  return JSON.parse(JSON.stringify(unit.repeat(Math.ceil(length / unit.length)).slice(0, length)));
}

/** Calls `step(state, index)` `count` times and returns `state`. */
function repeatStep(count, state, step) {
  for (let index = 0; index < count; index++) step(state, index);
  return state;
}

/** Replaces `value` with `step(value, index)` `count` times and returns it. */
function foldSteps(count, value, step) {
  for (let index = 0; index < count; index++) value = step(value, index);
  return value;
}

module.exports = { createList, createText, foldSteps, repeatStep };
