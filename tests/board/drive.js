// Runs one emulated machine, and does what its init asks for on the console: mote drive.js MACHINE FOLDER
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { createInterface } = require('node:readline');

const [machine, folder] = process.argv.slice(2);
const TIME_LIMIT = 600_000;

const MACHINES = {
  // The kernel's own driver would take the power button's line.
  virt: {
    options: `-M virt,highmem=off -m ${process.env.BOARD_MIB ?? 64} -serial stdio -device qemu-xhci`,
    kernel: 'console=ttyAMA0 initcall_blacklist=gpio_keys_init',
  },
  vexpress: {
    options: `-M vexpress-a9 -m 128 -dtb debian/vexpress-v2p-ca9.dtb -serial stdio
      -audiodev none,id=mute -global pl041.audiodev=mute
      -device tmp105,id=sensor,bus=i2c,address=0x48 -device at24c-eeprom,bus=i2c,address=0x57,rom-size=4096`,
    kernel: 'console=ttyAMA0',
  },
  sabrelite: {
    options: '-M sabrelite -m 256 -dtb sabrelite.dtb -serial null -serial stdio',
    kernel: 'console=ttymxc1',
  },
};

async function listen(name, onConnection) {
  require('node:fs').rmSync(name, { force: true });
  const server = net.createServer((socket) => onConnection(socket.on('error', () => {}))).listen(name);
  await once(server.unref(), 'listening');
}

async function main() {
  process.chdir(folder);
  let monitor;
  let sensor;
  await listen('monitor.sock', (socket) => {
    monitor = socket;
    monitor.write('{"execute":"qmp_capabilities"}\n');
    socket.on('data', (replies) => replies.includes('"error"') && console.error(String(replies)));
  });
  await listen('sensor.sock', (socket) => {
    // What the board sends comes back in capitals.
    sensor = socket.on('data', (data) => socket.write(String(data).toUpperCase()));
  });

  const { options, kernel } = MACHINES[machine];
  const common =
    '-nic none -display none -no-reboot -qmp unix:monitor.sock -kernel debian/vmlinuz -initrd initramfs.gz';
  // The kernel passes init what follows "--".
  const commandLine = `${kernel} cma=0 loglevel=2 panic=-1 -- ${machine}`;
  const qemu = spawn('qemu-system-arm', [...`${options} ${common}`.split(/\s+/), '-append', commandLine], {
    stdio: ['pipe', 'pipe', 'inherit'],
    timeout: TIME_LIMIT,
  });

  process.exitCode = 1;
  for await (const line of createInterface({ input: qemu.stdout })) {
    if (!line.startsWith('@')) {
      console.log(`${machine}: ${line}`);
      continue;
    }
    const request = JSON.parse(line.slice(1));
    if (request.execute) monitor.write(`${JSON.stringify(request)}\n`);
    else if (request.send) sensor.write(request.send);
    else {
      process.exitCode = request.failures === 0 ? 0 : 1;
      monitor.write('{"execute":"quit"}\n');
    }
  }
  console.log(`${machine}: ${process.exitCode ? 'FAILED' : 'passed'}`);
}

main();
