const net = require('node:net');
const { once } = require('node:events');

/** A complete response with the body "ok". */
const formatResponse = (status = 200, headerLines = '') =>
  `HTTP/1.1 ${status} Reason\r\n${headerLines}Content-Length: 2\r\n\r\nok`;

/**
 * Runs `body(origin, requests)` while a TCP server calls `respond(socket, request)` for each request head.
 * A request is `{ line, headers, socket }`.
 */
async function withRawServer(respond, body) {
  const requests = [];
  const sockets = [];
  const server = net.createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    socket.setEncoding('latin1').on('data', (text) => {
      const [line, ...headerLines] = text.split('\r\n\r\n', 1)[0].split('\r\n');
      if (!line.endsWith(' HTTP/1.1')) return;
      const request = { line, headers: new Headers(headerLines.map((field) => field.split(': '))), socket };
      requests.push(request);
      respond(socket, request);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await body(`http://127.0.0.1:${server.address().port}`, requests);
  } finally {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
}

const fetchText = async (url, options) => (await fetch(url, options)).text();

module.exports = { formatResponse, withRawServer, fetchText };
