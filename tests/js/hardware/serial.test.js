// qemu-user 7 lacks the ioctl that sets a nonstandard rate.
// requires: native hardware python3 stty
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { getDefaultHighWaterMark } = require('node:stream');
const { setTimeout: delay } = require('node:timers/promises');
const serial = require('mote:serial');
const { test, mustNotCall, spawnRuntimeSync } = require('../harness');
const { withPtyPair, take } = require('./cable');

const cabled = (name, body) => test(name, () => withPtyPair(body));
const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const LARGE = Buffer.alloc(300_000, EVERY_BYTE);
const XOFF = '\x13';
const XON = '\x11';

async function waitUntil(predicate) {
  while (!predicate()) await delay(5);
}

/** Opens a port whose output the far end has stopped. */
async function openStopped(path, far) {
  const port = serial.open(path, { baudRate: 9600, flowControl: 'software' });
  far.send(`${XOFF}.`);
  assert.equal(String(await take(port, 1)), '.');
  return port;
}

cabled('carries every byte unchanged, both ways', async (path, far) => {
  execFileSync('stty', ['-F', path, 'sane']);
  const port = serial.open(path, { baudRate: 115200 });
  far.send(LARGE);
  assert.ok((await take(port, LARGE.length)).equals(LARGE));
  port.write(LARGE);
  assert.ok((await far.take(LARGE.length)).equals(LARGE));
  await port.close();
});

cabled('applies and changes settings', async (path) => {
  const modes = () => execFileSync('stty', ['-a', '-F', path], { encoding: 'utf8' }).split(/[\s;]+/);
  const port = serial.open(path, { baudRate: 19200, stopBits: 2, parity: 'odd', flowControl: 'hardware' });
  for (const mode of ['19200', 'cstopb', 'parodd', 'crtscts', '-ixon', '-echo'])
    assert.ok(modes().includes(mode), mode);
  port.configure({ baudRate: 57600, flowControl: 'software' });
  for (const mode of ['57600', 'cstopb', '-crtscts', 'ixon']) assert.ok(modes().includes(mode), mode);
  port.configure({ baudRate: 250000 });
  assert.throws(() => port.configure({ dataBits: 9 }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.deepEqual(port.settings, {
    baudRate: 250000,
    dataBits: 8,
    parity: 'odd',
    stopBits: 2,
    flowControl: 'software',
  });
  await port.close();
});

cabled('close sends what was written and frees the port', async (path, far) => {
  const port = serial.open(path, { baudRate: 9600 });
  assert.throws(() => serial.open(path, { baudRate: 9600 }), { code: 'EBUSY', path, message: /has the port open/ });
  await serial.open(path, { baudRate: 9600, lock: false }).close();
  port.write(LARGE);
  const [received] = await Promise.all([far.take(LARGE.length), port.close(), port.close()]);
  assert.ok(received.equals(LARGE));
  assert.throws(() => port.getSignals(), { code: 'ERR_DEVICE_CLOSED' });
  await assert.rejects(port.drain(), { code: 'ERR_DEVICE_CLOSED' });
  await serial.open(path, { baudRate: 9600 }).close();
  const isPort = (fd) => fs.existsSync(fd) && fs.readlinkSync(fd) === path;
  assert.ok(!fs.readdirSync('/proc/self/fd').some((fd) => isPort(`/proc/self/fd/${fd}`)));
});

cabled('end closes a port that nobody reads', async (path, far) => {
  await once(serial.open(path, { baudRate: 9600 }).end('bye'), 'close');
  assert.equal(String(await far.take(3)), 'bye');
});

cabled('drain waits for flow control', async (path, far) => {
  const port = await openStopped(path, far);
  port.write('held');
  const drained = port.drain();
  far.send('.');
  assert.equal(String(await Promise.race([drained, take(port, 1)])), '.');
  far.send(XON);
  await drained;
  assert.equal(String(await far.take(4)), 'held');
  await port.close();
});

cabled('destroy gives up on held output', async (path, far) => {
  const port = await openStopped(path, far);
  port.write('held');
  const drained = port.drain();
  port.destroy();
  await assert.rejects(drained);
});

cabled('unplugging is an error event', async (path, far) => {
  const port = serial.open(path, { baudRate: 9600 }).resume();
  far.unplug();
  const [error] = await once(port, 'error');
  assert.equal(error.code, 'ERR_SERIAL_DISCONNECTED');
  assert.ok(error.message.includes(path) && port.destroyed);
});

cabled('unplugging fails a close that waits', async (path, far) => {
  const port = await openStopped(path, far);
  port.write('held');
  far.unplug();
  await assert.rejects(port.close(), { code: 'ERR_SERIAL_DISCONNECTED' });
});

/** Opens a port and waits until `text` is in its stream's buffer. */
async function openWithBufferedInput(path, far, text) {
  const port = serial.open(path, { baudRate: 9600 });
  port.read(0);
  far.send(text);
  await waitUntil(() => port.readableLength >= Math.min(text.length, port.readableHighWaterMark));
  return port;
}

async function unplugAndWait(path, far) {
  far.unplug();
  await waitUntil(() => !fs.existsSync(path));
  await delay(20);
}

cabled('an unplugged port delivers its buffered input, and then the error', async (path, far) => {
  const port = await openWithBufferedInput(path, far, 'last words');
  port.on('end', mustNotCall());
  await unplugAndWait(path, far);
  assert.equal(String(port.read(4)), 'last');
  assert.equal(String(port.read(100)), ' words');
  assert.equal((await once(port, 'error'))[0].code, 'ERR_SERIAL_DISCONNECTED');
});

cabled('a write to an unplugged port does not cost a reader its input', async (path, far) => {
  const port = await openWithBufferedInput(path, far, 'two');
  port.unshift('one');
  const chunks = [];
  const readAll = async () => {
    for await (const chunk of port) {
      if (chunks.push(chunk) > 1) continue;
      await unplugAndWait(path, far);
      const error = await new Promise((resolve) => port.write('request', resolve));
      assert.equal(error.code, 'ERR_SERIAL_DISCONNECTED');
    }
  };
  await assert.rejects(readAll(), { code: 'ERR_SERIAL_DISCONNECTED' });
  assert.equal(chunks.join(''), 'onetwo');
});

for (const [name, usePort] of [
  ['close', (port) => port.close()],
  ['write', (port) => Promise.all([once(port, 'close'), port.write('request')])],
]) {
  cabled(`${name} reports an unplugged port whose input is never read`, async (path, far) => {
    const port = await openWithBufferedInput(path, far, 'unread');
    await unplugAndWait(path, far);
    await assert.rejects(usePort(port), { code: 'ERR_SERIAL_DISCONNECTED' });
  });
}

cabled('discardInput drops what the stream read ahead, and a partial character', async (path, far) => {
  const port = await openWithBufferedInput(path, far, Buffer.from('stale\xc3', 'latin1'));
  port.setEncoding('utf8');
  port.discardInput();
  assert.equal(port.read(), null);
  far.send('fresh');
  await waitUntil(() => port.readableLength >= 5);
  assert.equal(port.read(), 'fresh');
  await port.close();
});

cabled('reading goes on after discardInput has emptied a full buffer', async (path, far) => {
  const port = await openWithBufferedInput(path, far, Buffer.alloc(getDefaultHighWaterMark(false)));
  port.discardInput();
  far.send('fresh');
  await waitUntil(() => port.readableLength >= 5);
  assert.equal(String(port.read()), 'fresh');
  await port.close();
});

cabled('an unreferenced port lets the process end', async (path) => {
  const script = `require('mote:serial').open(process.argv[1], { baudRate: 9600 }).resume().unref()`;
  assert.equal(spawnRuntimeSync(['-e', script, path]).status, 0);
});

cabled('says that a pseudo-terminal has no modem lines or error counters', async (path) => {
  const port = serial.open(path, { baudRate: 9600 });
  assert.throws(() => port.setSignals({ dtr: true }), { code: 'ENOTTY', path });
  assert.throws(() => port.getErrorCounts(), { code: 'ENOTTY', path });
  assert.throws(() => port.setSignals({ dtr: 1 }), { code: 'ERR_INVALID_ARG_TYPE' });
  await port.close();
});
