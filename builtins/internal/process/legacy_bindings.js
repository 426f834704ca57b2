// `process.binding`: the parts of Node's internals that old packages use.

const { throwNotSupported } = require('internal/errors');
const { loadList } = require('bootstrap/loader');

/** @type {<F extends Function>(original: F, message: string, code: string) => F} */
const deprecateIfPending = (original, message, code) =>
  require('internal/options').pendingDeprecation
    ? require('internal/deprecate').deprecate(original, message, code)
    : original;

/**
 * A binding that packages ask for when they load and seldom use. A member other than those of `members` throws when it
 * is called, and replacing one throws as well, because the library would not call the replacement.
 * @param {string} name
 * @param {Record<string, unknown>} [members]
 */
function createUnsupportedBinding(name, members = {}) {
  const reject = (/** @type {string} */ key) => throwNotSupported(`process.binding('${name}').${key}`);
  return new Proxy(members, {
    get(_, key) {
      if (typeof key === 'symbol' || key === 'then' || key in members) return Reflect.get(members, key);
      return (members[key] = function () {
        reject(key);
      });
    },
    set: (_, key) => reject(String(key)),
  });
}

/** @type {Record<string, (name: string) => object>} */
const FACTORIES = {
  buffer() {
    const { kMaxLength, kStringMaxLength } = require('node/buffer');
    return { kMaxLength, kStringMaxLength };
  },
  cares_wrap: createUnsupportedBinding,
  config() {
    const { hasIntl, hasCrypto } = internalBinding('process').versions();
    return { hasIntl, hasOpenSSL: hasCrypto, hasInspector: false, bits: process.arch.endsWith('64') ? 64 : 32 };
  },
  constants: () => ({ ...internalBinding('constants') }),
  contextify: createUnsupportedBinding,
  fs: createUnsupportedBinding,
  fs_event_wrap: createUnsupportedBinding,
  icu: (name) => createUnsupportedBinding(name, { getStringWidth: internalBinding('types').textWidth }),
  inspector: createUnsupportedBinding,
  js_stream: createUnsupportedBinding,
  // Packages list the keys, or test whether one has a value. The built-ins are bytecode, so there is no source text.
  natives() {
    const reject = () => throwNotSupported("The source text in process.binding('natives')");
    const source = Object.create(String.prototype, {
      [Symbol.toPrimitive]: { value: reject },
      toString: { value: reject },
      length: { get: reject },
    });
    return Object.fromEntries(
      require('bootstrap/modules')
        .names()
        .map((id) => [id, source]),
    );
  },
  os: createUnsupportedBinding,
  pipe_wrap(name) {
    const { Pipe } = require('node/net/handle');
    return createUnsupportedBinding(name, { Pipe, constants: { SOCKET: 0, SERVER: 1, IPC: 2 } });
  },
  process_wrap: createUnsupportedBinding,
  spawn_sync: () => require('node/child_process/sync').legacyBinding,
  stream_wrap: createUnsupportedBinding,
  tcp_wrap: (name) => createUnsupportedBinding(name, { constants: { SOCKET: 0, SERVER: 1 } }),
  tls_wrap: createUnsupportedBinding,
  tty_wrap: () => require('node/tty/terminal'),
  udp_wrap: createUnsupportedBinding,
  util: () => ({ ...require('node/util/types') }),
  uv() {
    const entries = internalBinding('errno').entries();
    const numbers = Object.fromEntries(entries.map(([errno, [code]]) => [`UV_${code}`, errno]));
    const { getSystemErrorName, getSystemErrorMessage: getErrorMessage } = require('node/util/system');
    const message =
      "Directly calling process.binding('uv').errname(<val>) is being deprecated. " +
      'Please make sure to use util.getSystemErrorName() instead.';
    const errname = deprecateIfPending(getSystemErrorName, message, 'DEP0119');
    return { ...numbers, errname, getErrorMessage, getErrorMap: () => new Map(entries) };
  },
  zlib: createUnsupportedBinding,
};

/** @type {Map<string, object>} */
const bindings = new Map();

/**
 * @param {string} name
 * @returns {object}
 */
function binding(name) {
  name = String(name);
  if (!Object.hasOwn(FACTORIES, name)) throw new Error(`No such module: ${name}`);
  if (!bindings.has(name)) {
    bindings.set(name, FACTORIES[name](name));
    loadList.push(`Binding ${name}`);
  }
  return bindings.get(name);
}

module.exports = {
  binding: deprecateIfPending(binding, 'process.binding() is deprecated. Please use public APIs instead.', 'DEP0111'),
};
