// Finds the text of the call that failed, as far as it stands on one line.

const NAME_CHARACTER = /[\p{ID_Continue}$.?]/u;
const STRING_OR_BRACKET = /(["'`])(?:\\.|(?!\1).)*\1|[()[\]{};]/g;

/** Steps back over `a.b['c']`. */
function startOfCallee(line, at) {
  while (at > 0) {
    if (line[at - 1] === ']' && line.lastIndexOf('[', at - 1) > 0) at = line.lastIndexOf('[', at - 1);
    else if (NAME_CHARACTER.test(line[at - 1])) at--;
    else break;
  }
  return line[at] === '.' ? at + 1 : at;
}

function endOfCall(text) {
  let depth = 0;
  for (const { 0: piece, index } of text.matchAll(STRING_OR_BRACKET)) {
    if ('([{'.includes(piece)) depth++;
    else if (')]}'.includes(piece)) depth--;
    if (depth < 0 || (depth === 0 && piece === ';')) return index;
    if (depth === 0 && piece === ')') return index + 1;
  }
  return text.length;
}

/**
 * @param {Function} callee
 * @returns {string | undefined} undefined where the caller's source is not kept
 */
function callText(callee) {
  const place = internalBinding('types').callerSource(callee);
  if (!place) return undefined;
  const { 0: line, 1: column } = place;
  const rest = line.slice(startOfCallee(line, column - 1)).trimEnd();
  const escaped = (character) => JSON.stringify(character).slice(1, -1);
  return rest.slice(0, endOfCall(rest)).replace(/[\0-\x08\x0b-\x1f]/g, escaped);
}

module.exports = { callText };
