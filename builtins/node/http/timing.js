// The performance entries of type "http", for when a PerformanceObserver asks for them.

const { observers } = require('node/net/observers');

const statusOf = ({ statusCode, statusMessage }, headers) => ({ statusCode, statusMessage, headers });

/** @type {(request: any, response: any) => void} Times a server's answer. */
function timeResponse(request, response) {
  const end = observers.time('http', 'HttpRequest');
  if (!end) return;
  const req = { method: request.method, url: request.url, headers: request.headers };
  response.once('prefinish', () => end({ req, res: statusOf(response, response.getHeaders()) }));
}

/** @type {(request: any) => ((response: any) => void) | undefined} Times a client's wait for the response. */
function timeRequest(request) {
  const end = observers.time('http', 'HttpClient');
  if (!end) return;
  const { method, protocol, host, path } = request;
  const req = {
    method,
    url: `${protocol}//${request.getHeader('host') ?? host}${path}`,
    headers: request.getHeaders(),
  };
  return (response) => end({ req, res: statusOf(response, response.headers) });
}

module.exports = { timeResponse, timeRequest };
