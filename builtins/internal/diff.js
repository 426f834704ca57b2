// The shortest edit between two sequences, by Myers' greedy algorithm (1986).

/** The search keeps about half this number squared of integers. Beyond it, what is left counts as replaced. */
const MAX_EDITS = 2000;

const identical = (a, b) => a === b;

/**
 * @param {ArrayLike<string>} left
 * @param {ArrayLike<string>} right
 * @param {(a: string, b: string) => boolean} [same]
 * @param {(a: string, b: string) => string} [pick] which of two matching items to report
 * @returns {[number, string][]} each item with 1 (left only), -1 (right only) or 0 (both)
 */
function diff(left, right, same = identical, pick = (a) => a) {
  // rounds[edits][taken] is how far into `left` a path gets with that many edits, `taken` of them from `left`.
  const rounds = [];
  const comesFromRight = (edits, taken) =>
    taken === 0 || (taken < edits && rounds[edits - 1][taken - 1] < rounds[edits - 1][taken]);
  const startOf = (edits, taken) => {
    if (edits === 0) return 0;
    return comesFromRight(edits, taken) ? rounds[edits - 1][taken] : rounds[edits - 1][taken - 1] + 1;
  };

  let best = { edits: 0, taken: 0, x: 0, y: 0, covered: -1 };
  for (let edits = 0; edits <= MAX_EDITS && best.covered < left.length + right.length; edits++) {
    const reach = new Int32Array(edits + 1);
    rounds.push(reach);
    for (let taken = 0; taken <= edits; taken++) {
      let x = startOf(edits, taken);
      let y = x + edits - 2 * taken;
      for (; x < left.length && y < right.length && same(left[x], right[y]); y++) x++;
      reach[taken] = x;
      if (x + y > best.covered && x <= left.length && y <= right.length) best = { edits, taken, x, y, covered: x + y };
    }
  }

  /** @type {[number, string][]} */
  const steps = [];
  let { edits, taken, x, y } = best;
  for (let i = right.length; i > y; i--) steps.push([-1, right[i - 1]]);
  for (let i = left.length; i > x; i--) steps.push([1, left[i - 1]]);
  for (; edits >= 0; edits--) {
    for (const start = startOf(edits, taken); x > start;) steps.push([0, pick(left[--x], right[--y])]);
    if (edits === 0) break;
    if (comesFromRight(edits, taken)) {
      steps.push([-1, right[--y]]);
    } else {
      steps.push([1, left[--x]]);
      taken--;
    }
  }
  return steps.reverse();
}

module.exports = { diff };
