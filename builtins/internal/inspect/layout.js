// The layouts that the options `sorted` and `compact: true` select.

/** @type {(printer: any, entries: string[], count: number) => string[]} Sorts the last `count` entries. */
function sort({ options: { sorted } }, entries, count) {
  const tail = entries.splice(entries.length - count);
  return entries.concat(tail.sort(sorted === true ? undefined : sorted));
}

/** @type {(printer: any, name: string, value: unknown, level: number) => string} For `compact: true`. */
function compactProperty(printer, name, value, level) {
  printer.indent += 3;
  const text = printer.value(value, level);
  const gap = printer.lengthOf([text]) > printer.options.breakLength ? `\n${' '.repeat(printer.indent)}` : ' ';
  printer.indent -= 3;
  return `${name}:${gap}${text}`;
}

/** @type {(printer: any, entries: string[], outline: any) => string} For `compact: true`. */
function arrangeCompactly(printer, entries, { base, open, close }) {
  const start = base === '' ? open : `${open} ${base}`;
  const length = entries.length + Math.max(entries.length, printer.lengthOf(entries));
  if (length <= printer.options.breakLength && !base.includes('\n')) return `${start} ${entries.join(', ')} ${close}`;
  const margin = `\n${' '.repeat(printer.indent + 2)}`;
  return `${start}${start.length === 1 ? ' ' : margin}${entries.join(`,${margin}`)} ${close}`;
}

module.exports = { sort, compactProperty, arrangeCompactly };
