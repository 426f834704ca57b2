// requires: hardware npm python3 stty
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { setTimeout: delay } = require('node:timers/promises');
const { Worker } = require('node:worker_threads');
const { LinuxBinding } = require('@serialport/bindings-cpp');
const { SerialPort } = require('serialport');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');
const { withPtyPair, take } = require('../hardware/cable');

const IS_MOTE = 'mote' in process.versions;
const ALL_BYTES = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

const testWithPty = (name, body) => test(name, () => withPtyPair(body));
const openBinding = (path, options) => LinuxBinding.open({ path, baudRate: 9600, ...options });
const getModes = (path) => execFileSync('stty', ['-a', '-F', path], { encoding: 'utf8' }).split(/[\s;]+/);

async function openStream(path) {
  const port = new SerialPort({ path, baudRate: 115200 });
  await once(port, 'open');
  return port;
}

testWithPty('carries every byte unchanged, both ways', async (path, far) => {
  execFileSync('stty', ['-F', path, 'sane']);
  const data = Buffer.alloc(200_000, ALL_BYTES);
  const port = await openStream(path);
  port.write(data);
  assert.ok((await far.take(data.length)).equals(data));
  far.send(data);
  assert.ok((await take(port, data.length)).equals(data));
  await new Promise((resolve) => port.close(resolve));
});

testWithPty('applies and changes settings', async (path) => {
  const port = await openBinding(path, { stopBits: 2, parity: 'odd', rtscts: true, xon: true, xany: true });
  const modes = getModes(path);
  for (const mode of ['9600', 'cstopb', 'parodd', 'crtscts', 'ixon', '-ixoff', 'ixany', 'hupcl', '-ignbrk', '-echo']) {
    assert.ok(modes.includes(mode), mode);
  }
  // qemu-user 7 lacks the ioctl for a nonstandard rate, and the codes of rates above 460800.
  for (const baudRate of process.env.MOTE_UNDER_QEMU ? [460800] : [921600, 250000, 300]) {
    await port.update({ baudRate });
    assert.deepEqual(await port.getBaudRate(), { baudRate });
  }
  await port.close();
});

testWithPty("fails with the addon's messages", async (path) => {
  await assert.rejects(openBinding(`${path}-absent`), {
    message: `Error: No such file or directory, cannot open ${path}-absent`,
  });
  await assert.rejects(openBinding('/dev/null'), {
    message: 'Error: Inappropriate ioctl for device setting custom baud rate of 9600',
  });
  await assert.rejects(openBinding(path, { stopBits: 1.5 }), { message: 'Invalid stop bits setting 2' });
  const port = await openBinding(path);
  await assert.rejects(port.get(), { message: 'Error: Inappropriate ioctl for device, cannot get' });
  // qemu-user 7 lacks the ioctl that ends a break.
  const reason = process.env.MOTE_UNDER_QEMU ? 'Function not implemented' : 'Inappropriate ioctl for device';
  await assert.rejects(port.set({ dtr: true }), { message: `Error: ${reason}, cannot set` });
  await port.close();
});

testWithPty('locks the port until it is closed', async (path) => {
  const port = await openBinding(path);
  await assert.rejects(openBinding(path, { baudRate: 300 }), {
    message: 'Error Resource temporarily unavailable Cannot lock port',
  });
  assert.deepEqual(await port.getBaudRate(), { baudRate: 9600 });
  await (await openBinding(path, { lock: false })).close();
  await port.close();
  await (await openBinding(path)).close();
});

testWithPty('flush drops unread input, and close cancels a read', async (path, far) => {
  const port = await openBinding(path);
  far.send('stale');
  await once(port.poller, 'readable');
  await port.flush();
  await port.drain();
  const rejection = assert.rejects(port.read(Buffer.alloc(5), 0, 5), { canceled: true });
  await delay(20);
  await Promise.all([port.close(), rejection]);
});

testWithPty('an open port keeps the process alive only while it is read', (path) => {
  const script = `const port = new (require('serialport').SerialPort)({ path: process.argv[1], baudRate: 9600 });
    if (process.argv[2]) port.resume();
    setTimeout(() => { console.log('alive'); port.close(); }, Number(process.argv[2] ?? 600000)).unref();`;
  assert.equal(spawnRuntimeSync(['-e', script, path]).stdout, '');
  assert.equal(spawnRuntimeSync(['-e', script, path, '500']).stdout, 'alive\n');
});

testWithPty('unplugging fails a read that waits', async (path, far) => {
  const port = await openBinding(path);
  const rejection = assert.rejects(port.read(Buffer.alloc(1), 0, 1), { message: /bad file descriptor/ });
  while (port.poller.listenerCount('readable') === 0) await delay(5);
  far.unplug();
  await rejection;
  await port.close();
});

// With the real addon, the package retries an empty read forever.
if (IS_MOTE) {
  testWithPty('a port that is unplugged between reads closes', async (path, far) => {
    const port = await openStream(path);
    far.unplug();
    while (fs.existsSync(path)) await delay(5);
    assert.equal((await once(port.resume(), 'close'))[0].disconnected, true);
  });

  testWithPty('a worker closes a port without a warning, and unlocks an open port when it ends', async (path) => {
    const source = `const { parentPort, workerData: options } = require('node:worker_threads');
      const { LinuxBinding } = require(${JSON.stringify(require.resolve('@serialport/bindings-cpp'))});
      const warnings = [];
      process.on('warning', ({ message }) => warnings.push(message));
      LinuxBinding.open(options)
        .then((port) => port.close())
        .then(() => LinuxBinding.open(options))
        .then((port) => {
          parentPort.postMessage(warnings);
          port.read(Buffer.alloc(1), 0, 1);
        });`;
    const worker = new Worker(source, { eval: true, workerData: { path, baudRate: 9600 } });
    const [warnings] = await once(worker, 'message');
    await worker.terminate();
    assert.deepEqual(warnings, []);
    await (await openBinding(path)).close();
  });

  test('list works without udevadm', () => {
    const script = "require('serialport').SerialPort.list().then((ports) => console.log(Array.isArray(ports)))";
    assert.equal(spawnRuntimeSync(['-e', script], { env: { PATH: createTempDirectory() } }).stdout, 'true\n');
  });
}

test('list includes what udevadm reports', () => {
  const record = 'P: /x\\nN: ttyUSB77\\nE: DEVNAME=/dev/ttyUSB77\\nE: ID_VENDOR_ID=10c4\\n';
  const directory = createTempDirectory({ udevadm: `#!/bin/sh\nprintf '${record}'\n` });
  fs.chmodSync(`${directory}/udevadm`, 0o755);
  const script = "require('serialport').SerialPort.list().then(([port]) => console.log(port.path, port.vendorId))";
  assert.equal(spawnRuntimeSync(['-e', script], { env: { PATH: directory } }).stdout, '/dev/ttyUSB77 10c4\n');
});
