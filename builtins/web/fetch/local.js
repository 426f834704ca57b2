// What fetch answers without the network: data: and blob: URLs.

const { Buffer } = require('node/buffer');
const { Body } = require('web/fetch/body');
const { FieldList } = require('web/fetch/headers');

function readData(href) {
  const comma = href.indexOf(',');
  if (comma < 0) throw new Error('failed to fetch the data URL');
  const label = href.slice('data:'.length, comma).trim();
  const type = label.replace(/; *base64$/i, '');
  const bytes = internalBinding('url').percentDecode(href.slice(comma + 1));
  const content = type === label ? bytes : Buffer.from(require('node/buffer').atob(bytes.toString('latin1')), 'latin1');
  if (type[0] === ';') return [content, `text/plain${type}`];
  return [
    content,
    /^[^/;]+\/[^/;]/.test(type) ? type.replace(/^[^;]*/, (name) => name.toLowerCase()) : 'text/plain;charset=US-ASCII',
  ];
}

/**
 * @param {string} href without a fragment
 * @param {string} method
 * @returns {Record<string, any>} the state of a Response
 */
function fetchLocal(href, method) {
  const fields = new FieldList();
  let source;
  let type;
  if (href.startsWith('data:')) {
    [source, type] = readData(href);
  } else if (href.startsWith('blob:')) {
    source = require('web/blob').resolveObjectURL(href);
    if (!source || method !== 'GET') throw new Error('invalid method');
    type = source.type;
    fields.set('content-length', `${source.size}`);
  } else {
    throw new Error('unknown scheme');
  }
  fields.set('content-type', type);
  return { statusText: 'OK', fields, body: method === 'HEAD' ? null : new Body(source) };
}

module.exports = { fetchLocal };
