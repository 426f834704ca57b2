// FormData to and from the bytes of a body.

const { foldFields, randomBytes } = internalBinding('http');
const { Buffer } = require('node/buffer');
const { FormData } = require('web/fetch/form_data');

const MAX_PART_HEAD = 16 * 1024;

const withCrlf = (text) => text.replace(/\r\n?|\n/g, '\r\n');
const quote = (text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;

/**
 * @param {Iterable<[string, any]>} form
 * @returns {[any, string]} a Blob, so that files are read only as they are sent, and its content type
 */
function encodeForm(form) {
  const boundary = `----formdata-${randomBytes(16).toString('hex')}`;
  const parts = [];
  for (const [name, value] of form) {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quote(withCrlf(name))}`;
    if (typeof value === 'string') {
      parts.push(`${head}\r\n\r\n${withCrlf(value)}\r\n`);
    } else {
      const type = value.type || 'application/octet-stream';
      parts.push(`${head}; filename=${quote(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value, '\r\n');
    }
  }
  parts.push(`--${boundary}--\r\n`);
  return [new (require('web/blob').Blob)(parts), `multipart/form-data; boundary=${boundary}`];
}

function parametersOf(field) {
  const found = { __proto__: null };
  for (const [, name, quoted, bare] of field.matchAll(/;\s*([^\s;=]+)\s*=\s*(?:"([^"]*)"|([^\s;]*))/g)) {
    found[name.toLowerCase()] ??= quoted ?? bare;
  }
  return found;
}

const malformed = (reason) => new TypeError('Failed to parse body as FormData.', { cause: new TypeError(reason) });
const unquote = (text) =>
  Buffer.from(text, 'latin1')
    .toString()
    .replace(/%(?:22|0d|0a)/gi, decodeURIComponent);

function addPart(form, part) {
  const headEnd = part.indexOf('\r\n\r\n');
  if (headEnd < 0) throw malformed('a part has no end to its headers');
  if (headEnd > MAX_PART_HEAD) throw malformed('the headers of a part are too long');
  const headers = foldFields(part.toString('latin1', 0, headEnd + 2), false);
  const { name, filename, 'filename*': encodedName } = parametersOf(headers['content-disposition'] ?? '');
  if (name === undefined) throw malformed('a part has no name');
  let content = part.subarray(headEnd + 4);
  if (headers['content-transfer-encoding'] === 'base64') content = Buffer.from(content.toString(), 'base64');
  if (filename === undefined && encodedName === undefined) return form.append(unquote(name), content.toString());
  const fileName = encodedName
    ? internalBinding('url')
        .percentDecode(encodedName.replace(/^[^']*'[^']*'/, ''))
        .toString()
    : unquote(filename);
  const type = headers['content-type'] ?? 'text/plain';
  form.append(unquote(name), new (require('web/blob').File)([content], fileName, { type }));
}

/**
 * @param {any} bytes a Buffer
 * @param {string} contentType
 */
function decodeForm(bytes, contentType) {
  const form = new FormData();
  const essence = contentType.split(';', 1)[0].trim().toLowerCase();
  if (essence === 'application/x-www-form-urlencoded') {
    const list = internalBinding('url').parseQuery(bytes.toString());
    for (let i = 0; i < list.length; i += 2) form.append(list[i], list[i + 1]);
    return form;
  }
  if (essence !== 'multipart/form-data') {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  const { boundary } = parametersOf(contentType);
  if (!boundary) throw malformed('missing boundary in content-type header');
  const delimiter = Buffer.from(`\r\n--${boundary}`, 'latin1');
  let at = bytes.indexOf(delimiter.subarray(2));
  if (at < 0) throw malformed('no boundary found in multipart body');
  at += delimiter.length - 2;
  while (bytes.toString('latin1', at, at + 2) !== '--') {
    const end = bytes.indexOf(delimiter, at);
    if (end < 0) throw malformed('expected boundary after body');
    addPart(form, bytes.subarray(at, end));
    at = end + delimiter.length;
  }
  return form;
}

module.exports = { encodeForm, decodeForm };
