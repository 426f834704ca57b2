// MessageEvent, which WebSocket and MessagePort dispatch.

const { Event } = require('web/events');
const { defineInterface } = require('web/idl');

const shown = (value) => require('internal/inspect').inspect(value);

function checkPort(port, name) {
  if (port instanceof require('web/messaging').MessagePort) return port;
  const given = `eventInitDict.${name} ("${shown(port)}")`;
  throw new TypeError(`MessageEvent constructor: Expected ${given} to be an instance of MessagePort.`);
}

class MessageEvent extends Event {
  #fields;

  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init = undefined) {
    if (arguments.length === 0) throw new TypeError('MessageEvent constructor: 1 argument required, but 0 found.');
    super(type, init);
    const { data = null, origin = '', lastEventId = '', source = null, ports } = init ?? {};
    if (ports !== undefined && typeof ports?.[Symbol.iterator] !== 'function')
      throw new TypeError(`MessageEvent constructor: eventInitDict.ports (${shown(ports)}) is not iterable.`);
    this.#fields = {
      data,
      origin: `${origin}`,
      lastEventId: `${lastEventId}`,
      source: source === null ? null : checkPort(source, 'source'),
      ports: ports === undefined ? undefined : [...ports].map((port, at) => checkPort(port, `ports[${at}]`)),
    };
  }

  get data() {
    return this.#fields.data;
  }

  get origin() {
    return this.#fields.origin;
  }

  get lastEventId() {
    return this.#fields.lastEventId;
  }

  get source() {
    return this.#fields.source;
  }

  get ports() {
    return Object.freeze((this.#fields.ports ??= []));
  }

  initMessageEvent(type, bubbles, cancelable, data, origin, lastEventId, source, ports) {
    this.initEvent(type, bubbles, cancelable);
    this.#fields = new MessageEvent(type, { data, origin, lastEventId, source, ports }).#fields;
  }
}
defineInterface(MessageEvent);

module.exports = { MessageEvent };
