// console.table.

const { inspect } = require('internal/inspect');
const { displayWidth } = require('internal/terminal_text');

const { classOf, internalValues } = internalBinding('types');

/** @param {[string, string[]][]} columns each a heading and its cells, which may have holes */
function draw(columns) {
  const height = Math.max(...columns.map(([, cells]) => cells.length));
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((widest, cell) => Math.max(widest, displayWidth(cell)), displayWidth(heading)),
  );
  const rule = (left, middle, right) => left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const row = (cells) => `│ ${cells.map((cell, i) => cell + ' '.repeat(widths[i] - displayWidth(cell))).join(' │ ')} │`;
  const body = Array.from({ length: height }, (_, y) => row(columns.map(([, cells]) => cells[y] ?? '')));
  const head = row(columns.map(([heading]) => `${heading}`));
  return [rule('┌', '┬', '┐'), head, rule('├', '┼', '┤'), ...body, rule('└', '┴', '┘')].join('\n');
}

/** @returns {[string, string[]][]} */
function collectionColumns(data, kind, show) {
  const flat = internalValues(data);
  const isIterator = kind.endsWith('Iterator');
  const yieldsPairs = isIterator ? flat.shift() : true;
  const hasKeys = kind.startsWith('Map') && yieldsPairs;
  const cells = flat.map(show);
  const values = hasKeys ? cells.filter((_, i) => i % 2 === 1) : cells;
  const keys = hasKeys ? [['Key', cells.filter((_, i) => i % 2 === 0)]] : [];
  return /** @type {any} */ ([['(iteration index)', values.map((_, i) => show(i))], ...keys, ['Values', values]]);
}

/** @returns {[string, string[]][]} */
function recordColumns(data, wanted, show) {
  const names = Object.keys(data);
  const columns = Object.create(null);
  const primitives = [];
  names.forEach((name, y) => {
    const record = data[name];
    const isPrimitive = Object(record) !== record;
    if (isPrimitive && !wanted) primitives[y] = show(record);
    for (const key of wanted ?? (isPrimitive ? [] : Object.keys(record))) {
      columns[key] ??= [];
      if (!isPrimitive && Object.hasOwn(record, key)) columns[key][y] = show(record[key]);
    }
  });
  const last = primitives.length > 0 ? [['Values', primitives]] : [];
  return /** @type {any} */ ([['(index)', names], ...Object.entries(columns), ...last]);
}

/**
 * @param {object} data
 * @param {string[] | undefined} wanted the columns to show
 * @param {object | undefined} options for `inspect`
 * @returns {string}
 */
function render(data, wanted, options) {
  const show = (value) => {
    const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
    const depth = isRecord && Object.keys(value).length > 2 ? -1 : 0;
    return inspect(value, { depth, maxArrayLength: 3, breakLength: Infinity, ...options });
  };
  const kind = classOf(data);
  return draw(/^(?:Map|Set)/.test(kind) ? collectionColumns(data, kind, show) : recordColumns(data, wanted, show));
}

module.exports = { render };
