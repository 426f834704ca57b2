// The `http2` module. The protocol is not built, but packages import the module without calling it.

const { throwNotSupported } = require('internal/errors');
const { defineLazyProperties } = require('internal/lazy');

const UNBUILT =
  'connect createServer createSecureServer getPackedSettings getUnpackedSettings performServerHandshake ' +
  'Http2ServerRequest Http2ServerResponse';

for (const name of UNBUILT.split(' ')) {
  // Not an arrow, as packages use two of them with `instanceof` and `extends`.
  const unbuilt = function () {
    throwNotSupported(`http2.${name}()`);
  };
  exports[name] = Object.defineProperty(unbuilt, 'name', { value: name });
}

defineLazyProperties(exports, 'node/http2/constants', ['constants']);
exports.sensitiveHeaders = Symbol('sensitiveHeaders');

/** @returns {Record<string, number | boolean>} */
exports.getDefaultSettings = function getDefaultSettings() {
  return {
    __proto__: null,
    headerTableSize: 4096,
    enablePush: true,
    initialWindowSize: 65535,
    maxFrameSize: 16384,
    maxConcurrentStreams: 4294967295,
    maxHeaderSize: 65535,
    maxHeaderListSize: 65535,
    enableConnectProtocol: false,
  };
};
