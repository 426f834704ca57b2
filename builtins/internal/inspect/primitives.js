// Prints numbers with separators, and strings that need several lines or a cut.

const { quote } = internalBinding('types');

/** @type {(value: number | bigint) => string} Puts "_" between thousands, on both sides of the point. */
function separateDigits(value) {
  const text = Object.is(value, -0) ? '-0' : `${value}`;
  if (/[a-z]/.test(text)) return text;
  const { 0: whole, 1: fraction } = text.split('.');
  const sign = whole[0] === '-' ? 1 : 0;
  const lead = sign + ((whole.length - sign) % 3 || 3);
  const grouped = whole.slice(0, lead) + whole.slice(lead).replace(/.../g, '_$&');
  return fraction === undefined ? grouped : `${grouped}.${fraction.replace(/...(?=.)/g, '$&_')}`;
}

/** @type {(printer: any, text: string) => string} Cuts a string at the limit, and gives each of its lines a row. */
function longString(printer, text) {
  const { maxStringLength, compact, breakLength } = printer.options;
  const cut = text.length - (maxStringLength ?? Infinity);
  const shown = cut > 0 ? text.slice(0, maxStringLength) : text;
  const isWide = compact !== true && shown.length > 16 && shown.length > breakLength - printer.indent - 4;
  const lines = isWide ? shown.match(/[^\n]*\n|[^\n]+/g) : [shown];
  const rows = lines.map((line) => printer.style(quote(line), 'string')).join(` +\n${' '.repeat(printer.indent + 2)}`);
  return cut > 0 ? `${rows}... ${cut} more character${cut > 1 ? 's' : ''}` : rows;
}

module.exports = { separateDigits, longString };
