// Greedy reduction of a failing sequence.

/** Yields copies of `value` that lack one step, one gap or one option. `role` is 'steps', 'options' or undefined. */
function* generateSmaller(value, role) {
  if (typeof value !== 'object' || value === null) return;
  if (Array.isArray(value)) {
    if (role === 'steps') for (let index = value.length; index-- > 0;) yield value.toSpliced(index, 1);
    for (const [index, element] of value.entries()) {
      for (const smaller of generateSmaller(element)) yield value.with(index, smaller);
    }
    return;
  }
  for (const [key, nested] of Object.entries(value).reverse()) {
    const isOption = role === 'options' && value.$ === undefined;
    if (isOption || (key === 'gap' && nested === 'none')) {
      const { [key]: _deleted, ...rest } = value;
      yield rest;
    }
    const nestedRole = key === 'steps' || key === 'options' ? key : isOption ? role : undefined;
    for (const smaller of generateSmaller(nested, nestedRole)) yield { ...value, [key]: smaller };
  }
}

/** Returns a sequence for which `isFailing` holds, and holds for no single simplification. */
async function reduceSequence(sequence, isFailing) {
  for (let hasShrunk = true; hasShrunk;) {
    hasShrunk = false;
    let candidates = [...generateSmaller(sequence)];
    for (let index = 0; index < candidates.length;) {
      if (await isFailing(candidates[index])) {
        sequence = candidates[index];
        candidates = [...generateSmaller(sequence)];
        hasShrunk = true;
      } else {
        index++;
      }
    }
  }
  return sequence;
}

module.exports = { reduceSequence };
