const EventEmitter = require('node/events/emitter');
const { AsyncResource } = require('node/async_hooks/resource');
const { validateString } = require('internal/validators');

class EventEmitterReferencingAsyncResource extends AsyncResource {
  #emitter;

  constructor(emitter, name, options) {
    super(name, options);
    this.#emitter = emitter;
  }

  get eventEmitter() {
    return this.#emitter;
  }
}

/** An emitter whose listeners run in the async context that it was made in. */
class EventEmitterAsyncResource extends EventEmitter {
  /** @type {any} */
  #resource;

  /** @param {any} [options] a name, or the options of EventEmitter and AsyncResource */
  constructor(options = undefined) {
    if (typeof options === 'string') options = { name: options };
    if (new.target === EventEmitterAsyncResource) validateString(options?.name, 'options.name');
    super(options);
    this.#resource = new EventEmitterReferencingAsyncResource(this, options?.name || new.target.name, options);
  }

  emit(...args) {
    return this.#resource.runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
}

module.exports = EventEmitterAsyncResource;
