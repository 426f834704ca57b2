/** Listeners that are removed together. */
class Listeners {
  constructor() {
    this.entries = [];
  }

  add(emitter, type, listener, method = 'on') {
    this.entries.push(emitter, type, listener);
    if (typeof emitter[method] === 'function') return void emitter[method](type, listener);
    // An emitter from before `prependListener`, which can only be made to prepend through its table.
    const others = emitter._events?.[type];
    if (others) emitter._events[type] = [listener].concat(others);
    else emitter.on(type, listener);
  }

  removeAll() {
    const { entries } = this;
    this.entries = [];
    for (let i = 0; i < entries.length; i += 3) entries[i].removeListener(entries[i + 1], entries[i + 2]);
  }
}

module.exports = { Listeners };
