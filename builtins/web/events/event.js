const { createCodedError } = require('internal/errors');
const { defineInterface, INSPECT, throwInvalidThis } = require('web/idl');

/** The key of an event's fields, which `dispatchEvent` changes. */
const kEvent = Symbol('kEvent');

const fieldsOf = (event) => event?.[kEvent] ?? throwInvalidThis('Event');

class Fields {
  // Private, so that two events of a kind are deeply equal whenever they were made.
  #timeStamp = process.uptime() * 1000;

  constructor(type) {
    this.type = type;
  }

  get timeStamp() {
    return this.#timeStamp;
  }
}
Object.assign(Fields.prototype, {
  bubbles: false,
  cancelable: false,
  composed: false,
  isTrusted: false,
  target: null,
  dispatching: false,
  inPassiveListener: false,
  canceled: false,
  stopped: false,
  stoppedAtOnce: false,
});

class Event {
  /**
   * @param {string} type
   * @param {any} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'type');
    if (options != null) require('internal/validators').validateObject(options, 'options');
    /** @type {any} */
    const fields = new Fields(`${type}`);
    if (options?.bubbles) fields.bubbles = true;
    if (options?.cancelable) fields.cancelable = true;
    if (options?.composed) fields.composed = true;
    /** @type {any} */ (this)[kEvent] = fields;
  }

  initEvent(type, bubbles = false, cancelable = false) {
    const fields = fieldsOf(this);
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'type');
    if (!fields.dispatching) Object.assign(fields, { type: `${type}`, bubbles: !!bubbles, cancelable: !!cancelable });
  }

  stopImmediatePropagation() {
    const fields = fieldsOf(this);
    fields.stopped = fields.stoppedAtOnce = true;
  }

  stopPropagation() {
    fieldsOf(this).stopped = true;
  }

  preventDefault() {
    const fields = fieldsOf(this);
    if (fields.cancelable && !fields.inPassiveListener) fields.canceled = true;
  }

  composedPath() {
    const { dispatching, target } = fieldsOf(this);
    return dispatching ? [target] : [];
  }

  get type() {
    return fieldsOf(this).type;
  }
  get target() {
    return fieldsOf(this).target;
  }
  get srcElement() {
    return fieldsOf(this).target;
  }
  get currentTarget() {
    const { dispatching, target } = fieldsOf(this);
    return dispatching ? target : null;
  }
  get eventPhase() {
    return fieldsOf(this).dispatching ? 2 : 0;
  }
  get bubbles() {
    return fieldsOf(this).bubbles;
  }
  get cancelable() {
    return fieldsOf(this).cancelable;
  }
  get composed() {
    return fieldsOf(this).composed;
  }
  get defaultPrevented() {
    return fieldsOf(this).canceled;
  }
  get returnValue() {
    return !fieldsOf(this).canceled;
  }
  set returnValue(value) {
    if (!value) Event.prototype.preventDefault.call(this);
  }
  get cancelBubble() {
    return fieldsOf(this).stopped;
  }
  set cancelBubble(value) {
    fieldsOf(this).stopped ||= !!value;
  }
  get timeStamp() {
    return fieldsOf(this).timeStamp;
  }
  get isTrusted() {
    return fieldsOf(this).isTrusted;
  }

  [INSPECT](depth, options) {
    const { type, canceled, cancelable, timeStamp } = fieldsOf(this);
    if (depth < 0) return this.constructor.name;
    return require('web/inspect').inspectWebObject(
      this,
      { type, defaultPrevented: canceled, cancelable, timeStamp },
      depth,
      options,
    );
  }
}
defineInterface(Event);
['NONE', 'CAPTURING_PHASE', 'AT_TARGET', 'BUBBLING_PHASE'].forEach((name, value) => {
  Object.defineProperty(Event, name, { value, enumerable: true });
});

class CustomEvent extends Event {
  #detail;

  /**
   * @param {string} type
   * @param {any} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    return this?.[kEvent] && #detail in this ? this.#detail : throwInvalidThis('CustomEvent');
  }
}
defineInterface(CustomEvent);

module.exports = { Event, CustomEvent, kEvent };
