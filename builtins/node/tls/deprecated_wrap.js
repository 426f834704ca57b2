// The deprecated module `_tls_wrap`.

const { TLSSocket } = require('node/tls/socket');
const { Server, createServer } = require('node/tls/server');
const { connect } = require('node/tls/connect');

process.emitWarning('The _tls_wrap module is deprecated. Use `node:tls` instead.', 'DeprecationWarning', 'DEP0192');

module.exports = { TLSSocket, Server, createServer, connect };
