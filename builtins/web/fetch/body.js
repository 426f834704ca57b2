// The body of a Request or a Response. Most are read whole, so a ReadableStream is made only on demand.

const { Buffer } = require('node/buffer');
const { isBlob } = require('web/fetch/idl');

const DISTURBED = Symbol.for('nodejs.stream.disturbed');
const streams = () => require('web/streams');

/** A Uint8Array with a buffer of its own, which a byte stream may take away. */
function concat(chunks) {
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

function byteStream(next, cancel) {
  const pull = async (controller) => {
    let chunk;
    do chunk = await next();
    while (chunk?.length === 0);
    if (isCanceled) return;
    if (chunk) return controller.enqueue(new Uint8Array(chunk));
    controller.close();
    controller.byobRequest?.respond(0);
  };
  let isCanceled = false;
  const stop = (reason) => {
    isCanceled = true;
    return cancel?.(reason);
  };
  return new (streams().ReadableStream)({ type: 'bytes', pull, cancel: stop });
}

class Body {
  /**
   * @param {any} source a string, a Uint8Array or a Blob, any of which can be sent again after a redirect; else null
   * @param {any} [stream]
   * @param {any} [download] what the network delivers; see ./download
   */
  constructor(source, stream = null, download = null) {
    this.source = source;
    this.stream = stream;
    this.download = download;
    this.isTaken = false;
  }

  get isUsed() {
    return this.isTaken || !!this.stream?.[DISTURBED];
  }

  get isUnusable() {
    return this.isUsed || !!this.stream?.locked;
  }

  toStream() {
    if (this.stream) return this.stream;
    const { source } = this;
    if (this.isTaken) {
      this.stream = byteStream(() => null);
      this.stream.getReader().read();
    } else if (this.download) {
      // Through `this`, as the download is canceled once nothing holds the body.
      this.stream = byteStream(
        () => this.download.next(),
        () => this.download.cancel(),
      );
    } else if (isBlob(source)) {
      this.stream = source.stream();
    } else {
      const chunks = [typeof source === 'string' ? Buffer.from(source) : source];
      this.stream = byteStream(() => chunks.pop());
    }
    return this.stream;
  }

  /** Splits off a second body with the same content. */
  clone() {
    if (this.source !== null && this.stream === null) return new Body(this.source);
    const { 0: mine, 1: other } = this.toStream().tee();
    this.stream = mine;
    return new Body(this.source, other);
  }

  /** Moves the content to a new body, and leaves this one used. */
  transfer() {
    const moved = new Body(this.source, this.stream?.pipeThrough(new (streams().TransformStream)()), this.download);
    this.isTaken = true;
    return moved;
  }

  /** @returns {Promise<Uint8Array[]>} */
  async readAll() {
    const { source, stream } = this;
    this.isTaken = true;
    if (stream === null) {
      if (this.download) return await this.download.all();
      if (isBlob(source)) return [new Uint8Array(await source.arrayBuffer())];
      return [typeof source === 'string' ? Buffer.from(source) : source];
    }
    const chunks = [];
    const reader = stream.getReader();
    for (let result; !(result = await reader.read()).done;) chunks.push(checkChunk(result.value));
    return chunks;
  }
}

/** @type {(chunk: any) => Uint8Array} */
function checkChunk(chunk) {
  if (ArrayBuffer.isView(chunk) && chunk[Symbol.toStringTag] === 'Uint8Array') return /** @type {any} */ (chunk);
  throw new TypeError('Received non-Uint8Array chunk');
}

function fromIterable(iterable) {
  const iterator = iterable[Symbol.asyncIterator]();
  const next = async () => {
    const { done, value } = await iterator.next();
    return done ? null : value instanceof Uint8Array ? value : Buffer.from(value);
  };
  return byteStream(next, () => iterator.return?.());
}

/** @returns {[Body, string?]} */
function extract(value) {
  if (typeof value !== 'object') return [new Body(`${value}`), 'text/plain;charset=UTF-8'];
  if (ArrayBuffer.isView(value)) {
    return [new Body(new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice())];
  }
  const tag = value[Symbol.toStringTag];
  if (tag === 'ArrayBuffer') return [new Body(new Uint8Array(value).slice())];
  if (tag === 'URLSearchParams') return [new Body(`${value}`), 'application/x-www-form-urlencoded;charset=UTF-8'];
  if (isBlob(value)) return [new Body(value), value.type];
  if (tag === 'FormData' && typeof value.entries === 'function') {
    const { 0: blob, 1: type } = require('web/fetch/multipart').encodeForm(value);
    return [new Body(blob), type];
  }
  if (typeof value[Symbol.asyncIterator] !== 'function') return extract(`${value}`);
  if (value.locked || require('node/stream/status').isDisturbed(value)) {
    throw new TypeError('Response body object should not be disturbed or locked');
  }
  return [new Body(null, tag === 'ReadableStream' ? value : fromIterable(value))];
}

/**
 * Makes a body of what a program gave, and names its type in `fields` unless they do.
 * @param {any} value
 * @param {any} fields a FieldList
 */
function toBody(value, fields) {
  const { 0: body, 1: type } = extract(value);
  if (type && !fields.has('content-type')) fields.set('content-type', type);
  return body;
}

const toBuffer = (chunks) => (chunks.length === 1 && chunks[0] instanceof Buffer ? chunks[0] : Buffer.concat(chunks));

function toText(chunks) {
  const text = toBuffer(chunks).toString();
  return text[0] === '\ufeff' ? text.slice(1) : text;
}

/**
 * Adds the members that Request and Response share.
 * @param {Function} Class
 * @param {(object: any) => { body: Body | null, fields: any }} stateOf
 */
function addBodyMembers(Class, stateOf) {
  function getUsableState(object) {
    const state = stateOf(object);
    if (state.body?.isUnusable) throw new TypeError('Body is unusable: Body has already been read');
    return state;
  }
  async function consume(object, convert) {
    const { body, fields } = getUsableState(object);
    return convert(body === null ? [] : await body.readAll(), fields.get('content-type') ?? '');
  }
  /** @type {ThisType<any> & object} */
  const members = {
    get body() {
      return stateOf(this).body?.toStream() ?? null;
    },
    get bodyUsed() {
      return stateOf(this).body?.isUsed ?? false;
    },
    arrayBuffer() {
      return consume(this, (chunks) => concat(chunks).buffer);
    },
    blob() {
      return consume(
        this,
        (chunks, type) => new (require('web/blob').Blob)(chunks, { type: type.replaceAll('; ', ';') }),
      );
    },
    bytes() {
      return consume(this, concat);
    },
    formData() {
      return consume(this, (chunks, type) => require('web/fetch/multipart').decodeForm(toBuffer(chunks), type));
    },
    json() {
      return consume(this, (chunks) => JSON.parse(toText(chunks)));
    },
    text() {
      return consume(this, toText);
    },
    textStream() {
      const bytes = getUsableState(this).body?.toStream() ?? byteStream(() => null);
      return bytes.pipeThrough(new (streams().TextDecoderStream)());
    },
  };
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
}

module.exports = { Body, toBody, checkChunk, addBodyMembers };
