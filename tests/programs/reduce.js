// Greedy reduction of a failing program.

const { renderFragment } = require('./fragments');

/** Yields the outermost descendants of `fragment` that are of `kind`. */
function* findDescendants(fragment, kind) {
  for (const part of fragment.parts ?? []) {
    if (part.kind === kind) yield part;
    else yield* findDescendants(part, kind);
  }
}

/** Yields shorter values for `fragment.parts`. */
function* generateReplacements(fragment) {
  const { kind, parts } = fragment;
  if (kind === 'list') {
    if (parts.length > 1) yield [];
    for (let index = parts.length; index-- > 0;) yield parts.toSpliced(index, 1);
  } else if (kind !== 'syntax') {
    if (kind === 'expression') yield ['(0)'];
    if (kind === 'statement') {
      for (const list of findDescendants(fragment, 'list')) if (list.parts[0]?.kind === kind) yield [list];
    }
    for (const descendant of findDescendants(fragment, kind)) yield descendant.parts;
  }
}

/** Shrinks `fragment` in place, outermost parts first. `isFailing()` tests the whole program. */
async function reduceFragment(fragment, isFailing) {
  if (typeof fragment !== 'object') return;
  for (let hasShrunk = true; hasShrunk;) {
    const original = fragment.parts;
    hasShrunk = false;
    for (const replacement of [...generateReplacements(fragment)]) {
      fragment.parts = replacement;
      if ((hasShrunk = await isFailing())) break;
      fragment.parts = original;
    }
  }
  for (const part of fragment.parts.toReversed()) await reduceFragment(part, isFailing);
}

/** Returns a short source text for which `isFailing(source)` holds. It modifies `program`. */
async function reduceProgram(program, isFailing) {
  const passingSources = new Set();
  let shortest = renderFragment(program);
  async function testProgram() {
    const source = renderFragment(program);
    if (source.length >= shortest.length || passingSources.has(source)) return false;
    if (await isFailing(source)) shortest = source;
    else passingSources.add(source);
    return shortest === source;
  }
  for (let previous; previous !== shortest;) {
    previous = shortest;
    await reduceFragment(program, testProgram);
  }
  return shortest;
}

module.exports = { reduceProgram };
