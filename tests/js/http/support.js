const http = require('node:http');
const net = require('node:net');
const { once } = require('node:events');

/** Runs `body(origin, server)` while a server listens on loopback. */
async function withServer(options, listener, body) {
  const server = http.createServer(options, listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    await body(`http://127.0.0.1:${server.address().port}`, server);
  } finally {
    server.close().closeAllConnections();
  }
}

/** Writes raw text to a server, and resolves to all that it answers before it closes, without the dates. */
function sendRawRequest(server, text) {
  return new Promise((resolve) => {
    let answer = '';
    const socket = net.connect(server.address().port, '127.0.0.1').setEncoding('latin1');
    socket.on('data', (chunk) => (answer += chunk)).on('error', () => {});
    socket.on('close', () => resolve(answer.replace(/Date: .*\r\n/g, '')));
    socket.write(text, 'latin1');
  });
}

/** Answers with what the request was, as JSON. */
function describe(request, response) {
  let body = '';
  request.setEncoding('utf8').on('data', (chunk) => (body += chunk));
  request.on('end', () => {
    const { method, url, headers, trailers } = request;
    response.end(JSON.stringify({ method, url, headers, trailers, body }));
  });
}

module.exports = { withServer, sendRawRequest, describe };
