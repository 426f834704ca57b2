// Sends one large message to a WebSocket client in this process, and prints the outcome.
const { hash } = require('node:crypto');
const { once } = require('node:events');
const { Readable } = require('node:stream');

const [opcode, frameCount, frameMebibytes] = process.argv.slice(2).map(Number);
const chunk = Buffer.alloc(2 ** 16, 'x');

function* generateFrames() {
  for (let index = 0; index < frameCount; index++) {
    const header = Buffer.alloc(10);
    header[0] = (index === 0 ? opcode : 0) | (index === frameCount - 1 ? 0x80 : 0);
    header[1] = 127;
    header.writeUInt32BE(frameMebibytes * 2 ** 20, 6);
    yield header;
    yield* Array(frameMebibytes * 16).fill(chunk);
  }
}

const server = require('node:http').createServer();
server.listen(0, '127.0.0.1', async () => {
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  client.binaryType = process.argv[5];
  client.onmessage = ({ data }) => {
    console.log('message', data.byteLength ?? data.size ?? data.length);
    process.exit();
  };
  client.onerror = () => {
    console.log('error');
    process.exit();
  };
  const [{ headers }, socket] = await once(server, 'upgrade');
  const accept = hash('sha1', `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`, 'base64');
  socket.write(
    `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
  );
  Readable.from(generateFrames()).pipe(
    socket.on('error', () => {}),
    { end: false },
  );
});
