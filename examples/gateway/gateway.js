// Publishes a serial sensor's readings to MQTT, and serves a status page.
//   mote gateway.js /dev/ttyUSB0 mqtt://localhost [HTTP_PORT]
// The line "temperature=21.5" becomes the message "21.5" on the topic "sensors/temperature".
const http = require('node:http');
const serial = require('mote:serial');
const mqtt = require('mqtt');

const [device, brokerUrl, httpPort = 8080] = process.argv.slice(2);
const READING = /^(\w{1,32})=(-?\d{1,15}(?:\.\d{1,15})?)$/;
// Noise on the wire and a broker that is away must not use up a small board's memory.
const MAX_LINE = 80;
const MAX_SENSORS = 100;
const MAX_UNSENT = 1000;

const status = { serial: 'opening', published: 0, unsent: 0, dropped: 0, unreadable: 0 };
const latest = new Map();

// The write cache is 65,536 buffers, made in advance.
const broker = mqtt.connect(brokerUrl, { writeCache: false });
broker.on('error', (error) => console.error(`Broker: ${error.message}`));

function onLine(line) {
  const [, name, value] = READING.exec(line.trim()) ?? [];
  if (name === undefined) return status.unreadable++;
  if (latest.has(name) || latest.size < MAX_SENSORS) latest.set(name, Number(value));
  if (status.unsent >= MAX_UNSENT) return status.dropped++;
  status.unsent++;
  broker.publish(`sensors/${name}`, value, { qos: 1 }, (error) => {
    status.unsent--;
    status[error ? 'dropped' : 'published']++;
  });
}

async function readPort() {
  try {
    const port = serial.open(device, { baudRate: 115200 });
    status.serial = 'open';
    let unfinished = '';
    for await (const text of port.setEncoding('latin1')) {
      const lines = (unfinished + text).split('\n');
      unfinished = lines.pop().slice(0, MAX_LINE);
      lines.forEach(onLine);
    }
  } catch (error) {
    if (status.serial !== error.message) console.error(`Serial: ${error.message}`);
    status.serial = error.message;
  }
  setTimeout(readPort, 1000);
}
readPort();

const server = http.createServer((_request, response) => {
  const page = { ...status, broker: broker.connected ? 'connected' : 'away', latest: Object.fromEntries(latest) };
  response.setHeader('Content-Type', 'application/json');
  response.end(`${JSON.stringify(page, null, 2)}\n`);
});
server.listen(Number(httpPort), process.env.HOST ?? '127.0.0.1', () => {
  console.log(`Status page on port ${server.address().port}`);
});
