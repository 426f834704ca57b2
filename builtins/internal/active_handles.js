// The open sockets, servers, child processes, watchers and ports that keep the process alive, for
// `process.getActiveResourcesInfo`, and the calls by which async hooks follow each from its creation to its closing.

/**
 * @typedef {object} HandleObserver
 * @property {(handle: any) => void} open emits `init` once, as soon as the handle has a `resourceName`
 * @property {(handle: any) => void} attach as `open`; also, the next callback passed to a binding runs as the handle
 * @property {(handle: any, callback: () => void) => void} run calls `callback` as the handle
 * @property {(handle: any, hasCallback?: boolean) => void} close with `hasCallback`, `destroy` follows the next callback
 * passed to a binding
 */

/** The handle of an object that has none of its own. */
class ActiveHandle {
  /**
   * @param {string} resourceName
   * @param {object} [owner]
   */
  constructor(resourceName, owner) {
    this.resourceName = resourceName;
    this.owner = owner;
    active.observer?.open(this);
  }

  /** @param {boolean} isReferenced */
  setReferenced(isReferenced) {
    active[isReferenced ? 'add' : 'delete'](this);
  }

  /** @param {boolean} [hasCallback] */
  close(hasCallback) {
    active.delete(this);
    active.observer?.close(this, hasCallback);
  }
}

/**
 * Each member has a `resourceName`, and may have an `owner` through which the program knows it. `observer` is set once a
 * hook has been enabled.
 * @type {Set<any> & { observer?: HandleObserver, ActiveHandle: typeof ActiveHandle }}
 */
const active = Object.assign(new Set(), { observer: undefined, ActiveHandle });

module.exports = active;
