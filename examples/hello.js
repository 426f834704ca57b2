// A server that answers one request, from itself, and closes.
const http = require('node:http');
const os = require('node:os');

const server = http.createServer((_request, response) => {
  response.end(`Hello from mote ${process.versions.mote} on ${os.machine()}`);
});

server.listen(0, '127.0.0.1', async () => {
  const response = await fetch(`http://127.0.0.1:${server.address().port}`);
  console.log(await response.text());
  server.close();
});
