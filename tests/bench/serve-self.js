// An HTTP server that sends itself requests for a while: what a service runs, for tools/order-functions.
const server = require('node:http').createServer((request, response) => {
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify({ url: request.url, agent: request.headers['user-agent'] }));
});
server.listen(0, '127.0.0.1', () => {
  const client = require('node:net').connect(server.address().port, '127.0.0.1');
  const ask = () => client.write('GET /state HTTP/1.1\r\nHost: localhost\r\nUser-Agent: self\r\n\r\n');
  let left = 3000;
  client.on('data', () => (--left > 0 ? ask() : process.exit()));
  ask();
});
