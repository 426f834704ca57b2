// QEMU's virt machine: a PL061 GPIO controller with a button, and an FTDI adapter that can be unplugged.
const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const fs = require('node:fs');
const { createInterface } = require('node:readline');
const gpio = require('mote:gpio');
const serial = require('mote:serial');
const { tellHost, qemu, loadModules, until, start } = require('./guest');

const BUTTON = 3;
const ADAPTER = '/dev/ttyUSB0';

/** Holds the button down for a tenth of a second. */
const press = () => qemu('system_powerdown');
const lineInfo = (offset) => gpio.list()[0].lines[offset];

let cables = 0;
const far = {
  send: (send) => tellHost({ send }),
  async plug() {
    const id = `cable${++cables}`;
    const addr = { type: 'unix', data: { path: 'sensor.sock' } };
    qemu('chardev-add', { id, backend: { type: 'socket', data: { addr, server: false } } });
    qemu('device_add', { driver: 'usb-serial', id: 'adapter', chardev: id });
    await until(() => fs.existsSync(ADAPTER));
  },
  async unplug() {
    qemu('device_del', { id: 'adapter' });
    await until(() => !fs.existsSync(ADAPTER));
  },
};

module.exports = {
  'a line is driven, turned round and released'() {
    const line = gpio.open(0, { direction: 'output', value: 1, consumer: 'lamp' });
    assert.deepEqual(lineInfo(0), { offset: 0, name: '', direction: 'output', used: true, consumer: 'lamp' });
    assert.equal(line.read(), 1);
    line.write(false);
    assert.equal(line.read(), 0);
    line.write(1);
    line.configure({ bias: 'none' });
    assert.equal(line.read(), 1);
    assert.throws(() => gpio.open(0), { code: 'EBUSY', message: /gpiochip0' line 0.*in use by 'lamp'/ });
    line.configure({ direction: 'input' });
    assert.throws(() => line.write(1), { code: 'EPERM', message: /'output'/ });
    line.close();
    assert.equal(lineInfo(0).used, false);
    assert.throws(() => line.read(), { code: 'ERR_DEVICE_CLOSED' });
    assert.throws(() => gpio.open(8), { code: 'ERR_GPIO_LINE_NOT_FOUND', message: /lines 0 to 7/ });
  },

  "an 'as-is' line keeps its direction and its physical level"() {
    gpio.open(2, { direction: 'output', value: 0 }).close();
    const line = gpio.open(2, { direction: 'as-is' });
    line.write(1);
    line.configure({ activeLow: true });
    assert.deepEqual([lineInfo(2).direction, line.read()], ['output', 0]);
    line.write(1);
    line.configure({ activeLow: false });
    assert.equal(line.read(), 0);
    line.write(1);
    line.configure({ direction: 'input' });
    assert.equal(lineInfo(2).direction, 'input');
    line.close();

    const button = gpio.open(BUTTON, { direction: 'as-is' });
    button.configure({ activeLow: true });
    assert.deepEqual([lineInfo(BUTTON).direction, button.read()], ['input', 1]);
    button.close();
  },

  'activeLow inverts a line'() {
    const line = gpio.open(BUTTON, { activeLow: true });
    assert.equal(line.read(), 1);
    line.configure({ activeLow: false });
    assert.equal(line.read(), 0);
    line.close();
  },

  async 'edges carry the time at which the kernel saw them'() {
    const button = gpio.open(BUTTON, { edge: 'both' });
    const edges = on(button, 'edge');
    const before = process.hrtime.bigint();
    press();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);
    const after = process.hrtime.bigint();
    const [[rise], [fall]] = [(await edges.next()).value, (await edges.next()).value];
    assert.deepEqual([rise.edge, rise.value, rise.missed, fall.edge, fall.value], ['rising', 1, 0, 'falling', 0]);
    assert.ok(before < rise.timestamp && rise.timestamp < fall.timestamp && fall.timestamp < after);
    button.close();
  },

  async 'a line is free at once, even inside its own listener'() {
    const button = gpio.open(BUTTON, { edge: 'falling' });
    button.on('edge', () => {
      button.close();
      gpio.open(BUTTON).close();
    });
    press();
    assert.equal((await once(button, 'edge'))[0].edge, 'falling');
  },

  async 'debounce hides a shorter pulse'() {
    const button = gpio.open(BUTTON, { edge: 'both', debounce: 1000 });
    const edges = [];
    button.on('edge', ({ edge }) => edges.push(edge));
    press();
    await require('node:timers/promises').setTimeout(2500);
    button.close();
    assert.deepEqual(edges, []);
  },

  async 'the button example works, and its end frees the lines'() {
    const example = start(require.resolve('../../examples/button.js'), String(BUTTON), '1');
    const said = [];
    for await (const line of createInterface({ input: example.stdout })) {
      if (said.push(line) === 1) press();
      if (line === 'off') break;
    }
    assert.deepEqual(said, ['Press the button', 'on', 'off']);
    example.kill('SIGKILL');
    await once(example, 'exit');
    assert.ok(!lineInfo(BUTTON).used && !lineInfo(1).used);
  },

  async 'a USB adapter is listed, talks and is unplugged'() {
    loadModules('usbcore', 'xhci-hcd', 'xhci-pci', 'usbserial', 'ftdi_sio');
    await far.plug();
    const ports = serial.list().map(({ path, vendorId, productId }) => [path, vendorId, productId].join(' ').trim());
    assert.deepEqual(ports, ['/dev/ttyAMA0', `${ADAPTER} 0403 6001`]);

    const port = serial.open(ADAPTER, { baudRate: 250000, dataBits: 7, parity: 'even' });
    assert.throws(() => port.configure({ dataBits: 6 }), { code: 'ERR_SERIAL_SETTING_REFUSED' });
    assert.throws(() => port.configure({ baudRate: 50_000_000 }), { code: 'ERR_SERIAL_SETTING_REFUSED' });
    port.setSignals({ dtr: false, rts: true, break: false });
    assert.deepEqual(Object.keys(port.getSignals()), ['cts', 'dsr', 'dcd', 'ri']);
    port.write('ping\n');
    await port.drain();
    let reply = '';
    port.on('data', (data) => (reply += data));
    await until(() => reply === 'PING\n');
    assert.deepEqual(port.getErrorCounts(), { parity: 0, framing: 0, overrun: 0, break: 0 });
    const [[error]] = await Promise.all([once(port, 'error'), far.unplug()]);
    assert.equal(error.code, 'ERR_SERIAL_DISCONNECTED');
  },

  async 'a port counts the breaks since it was opened'() {
    for (let round = 0; round < 2; round++) {
      const port = serial.open('/dev/ttyAMA0', { baudRate: 38400 });
      assert.equal(port.getErrorCounts().break, 0);
      qemu('chardev-send-break', { id: 'serial0' });
      await until(() => port.getErrorCounts().break > 0);
      assert.deepEqual(port.getErrorCounts(), { parity: 0, framing: 0, overrun: 0, break: 1 });
      await port.close();
    }
  },

  async 'the package serialport lists an adapter without udev, talks, and notices unplugging'() {
    const { SerialPort } = require('serialport');
    await far.plug();
    const [builtIn, adapter] = await SerialPort.list();
    assert.deepEqual([builtIn.path, builtIn.vendorId], ['/dev/ttyAMA0', undefined]);
    const { path, manufacturer, vendorId, productId, serialNumber } = adapter;
    assert.deepEqual([path, manufacturer, vendorId, productId], [ADAPTER, 'QEMU', '0403', '6001']);
    assert.match(serialNumber, /^\S+$/);

    const port = new SerialPort({ path, baudRate: 250000 });
    await once(port, 'open');
    assert.deepEqual(await port.port.getBaudRate(), { baudRate: 250000 });
    for (const lowLatency of [true, false]) {
      await port.port.set({ dtr: true, rts: false, lowLatency });
      const signals = await port.port.get();
      assert.deepEqual([Object.keys(signals), signals.lowLatency], [['cts', 'dsr', 'dcd', 'lowLatency'], lowLatency]);
    }
    let reply = '';
    port.on('data', (data) => (reply += data)).write('ping\n');
    await until(() => reply === 'PING\n');
    const [[error]] = await Promise.all([once(port, 'close'), far.unplug()]);
    assert.equal(error.disconnected, true);
  },

  async 'the package onoff drives a line, and gets edges through epoll'() {
    const { Gpio } = require('onoff');
    const chip = fs.readdirSync('/sys/class/gpio').find((name) => name.startsWith('gpiochip'));
    const firstNumber = Number(chip.slice('gpiochip'.length));
    const lamp = new Gpio(firstNumber, 'out');
    await lamp.write(1);
    assert.equal(lamp.readSync(), 1);
    lamp.unexport();

    const descriptorCount = fs.readdirSync('/proc/self/fd').length;
    const button = new Gpio(firstNumber + BUTTON, 'in', 'both');
    const levels = [];
    button.watch((error, level) => levels.push(error ?? level));
    // The host can be too busy to run the guest within the pulse, and then both edges read as 0.
    while (!levels.includes(1)) {
      levels.length = 0;
      press();
      await until(() => levels.at(-1) === 0);
    }
    assert.deepEqual(levels, [1, 0]);
    button.unexport();
    assert.equal(fs.readdirSync('/proc/self/fd').length, descriptorCount);
  },

  async 'a user without access is told which group to join'() {
    fs.mkdirSync('/etc');
    fs.writeFileSync('/etc/group', 'root:x:0:\ngpio:x:997:\n');
    fs.chownSync('/dev/gpiochip0', 0, 997);
    fs.chmodSync('/dev/gpiochip0', 0o660);
    process.seteuid(1000);
    try {
      assert.throws(() => gpio.open(0), { code: 'EACCES', message: /usermod -aG gpio/ });
    } finally {
      process.seteuid(0);
    }
  },

  async 'the gateway example runs'() {
    await far.plug();
    const show = (file, pattern) => fs.readFileSync(file, 'utf8').match(pattern).join(', ').replace(/\s+/g, ' ');
    await require('../js/hardware/gateway_trial').tryGateway({
      path: ADAPTER,
      far,
      packets: require('mqtt-packet'),
      whileBusy({ pid }) {
        console.log(`gateway ${show(`/proc/${pid}/status`, /^(VmHWM|RssAnon).*/gm)}`);
        console.log(`machine ${show('/proc/meminfo', /^Mem(Total|Available).*/gm)}`);
      },
    });
  },
};
