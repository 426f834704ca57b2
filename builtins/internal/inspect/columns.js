// Sets the short items of a long list in columns.

const { textWidth } = internalBinding('types');

/** The comma and the space after an item. */
const GAP = 2;

/**
 * @param {any} printer
 * @param {string[]} entries
 * @param {any} list the array, which tells whether the items are numbers, to be aligned right
 * @returns {string[]} the rows, or `entries` itself where columns would not help
 */
function rows(printer, entries, list) {
  const { breakLength, compact, colors } = printer.options;
  const count = entries.length > printer.maxItems ? entries.length - 1 : entries.length;
  const widths = [];
  let widest = 0;
  let total = 0;
  for (let i = 0; i < count; i++) {
    const width = textWidth(colors ? require('internal/inspect/colors').removeColors(entries[i]) : entries[i]);
    widths.push(width);
    total += width + GAP;
    if (width > widest) widest = width;
  }
  const cell = widest + GAP;
  if (3 * cell + printer.indent >= breakLength || (widest > 6 && total <= 5 * cell)) return entries;

  // Aim for a square block, given characters 2.5 times as high as wide; uneven items get a few more columns.
  const evenedCell = Math.max(cell - 3 - Math.sqrt(cell - total / entries.length), 1);
  const square = Math.round(Math.sqrt(2.5 * evenedCell * count) / evenedCell);
  const across = Math.min(square, Math.floor((breakLength - printer.indent) / cell), 4 * compact, 15);
  if (across <= 1) return entries;

  const columnWidths = new Array(across).fill(0);
  for (let i = 0; i < count; i++) {
    if (widths[i] > columnWidths[i % across]) columnWidths[i % across] = widths[i];
  }
  let isNumeric = true;
  for (let i = 0; i < entries.length && isNumeric; i++) {
    isNumeric = typeof list[i] === 'number' || typeof list[i] === 'bigint';
  }

  const result = [];
  for (let first = 0; first < count; first += across) {
    const last = Math.min(first + across, count) - 1;
    let row = '';
    for (let i = first; i <= last; i++) {
      const padding = ' '.repeat(columnWidths[i - first] - widths[i]);
      if (isNumeric) row += i < last ? `${padding}${entries[i]}, ` : padding + entries[i];
      else row += i < last ? `${entries[i]}, ${padding}` : entries[i];
    }
    result.push(row);
  }
  if (count < entries.length) result.push(entries[count]);
  return result;
}

module.exports = { rows };
