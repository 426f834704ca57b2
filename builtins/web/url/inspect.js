// How URL and URLSearchParams look in `util.inspect`.

const { inspect } = require('internal/inspect');

const URL_FIELDS = 'href origin protocol username password host hostname port pathname search searchParams hash';

const oneLevelDown = (options) => ({ ...options, depth: options.depth === null ? null : options.depth - 1 });
const isTooDeep = (depth) => typeof depth === 'number' && depth < 0;

/** @type {(url: any, depth: number | null, options: any) => unknown} */
function showUrl(url, depth, options) {
  if (isTooDeep(depth)) return url;
  const fields = Object.fromEntries(URL_FIELDS.split(' ').map((name) => [name, url[name]]));
  return `${url.constructor?.name ?? 'URL'} ${inspect(fields, options)}`;
}

/** @type {(list: string[], name: string, depth: number | null, options: any) => string} */
function showParams(list, name, depth, options) {
  if (isTooDeep(depth)) return options.stylize('[Object]', 'special');
  if (list.length === 0) return `${name} {}`;
  const items = [];
  for (let i = 0; i < list.length; i += 2)
    items.push(`${inspect(list[i], options)} => ${inspect(list[i + 1], options)}`);
  const line = items.join(', ');
  const width = line.replace(/\x1b\[\d+m/g, '').length;
  return width > options.breakLength ? `${name} {\n  ${items.join(',\n  ')} }` : `${name} { ${line} }`;
}

/** @type {(iterator: any, depth: number | null, options: any) => string} */
function showIterator(iterator, depth, options) {
  if (isTooDeep(depth)) return options.stylize('[Object]', 'special');
  const rest = [...iterator];
  const inner = oneLevelDown(options);
  const items = rest.map((item) => inspect(item, inner));
  const body = inspect(rest, inner).includes('\n') ? `\n  ${items.join(',\n  ')}` : ` ${items.join(', ')}`;
  return `URLSearchParams Iterator {${body} }`;
}

module.exports = { showUrl, showParams, showIterator };
