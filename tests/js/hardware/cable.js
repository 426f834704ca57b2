// A pseudo-terminal as a serial cable.
const { spawn } = require('node:child_process');
const { once } = require('node:events');

const RELAY = `
import os, select, sys, tty
far, near = os.openpty()
tty.setraw(near)
os.set_blocking(far, False)
print(os.ttyname(near), file=sys.stderr, flush=True)
waiting = b''
while True:
    readable, writable, _ = select.select([far] if waiting else [far, 0], [far] if waiting else [], [])
    if far in readable:
        sys.stdout.buffer.write(os.read(far, 65536))
        sys.stdout.buffer.flush()
    if writable:
        waiting = waiting[os.write(far, waiting):]
    if 0 in readable:
        waiting = os.read(0, 65536)
        if not waiting:
            break
`;

/** Resolves with the next `length` bytes of `stream`. */
async function take(stream, length) {
  const chunks = [];
  while (length > 0) {
    const chunk = stream.read(Math.min(length, stream.readableLength || 1));
    if (chunk === null) await once(stream, 'readable');
    else length -= chunks[chunks.push(chunk) - 1].length;
  }
  return Buffer.concat(chunks);
}

/** Runs `body` with the port's path and the cable's far end. */
async function withPtyPair(body) {
  const relay = spawn('python3', ['-c', RELAY]);
  const path = String(await once(relay.stderr, 'data')).trim();
  const far = {
    send: (data) => relay.stdin.write(data),
    take: (length) => take(relay.stdout, length),
    unplug: () => relay.kill(),
  };
  try {
    await body(path, far);
  } finally {
    relay.kill();
  }
}

module.exports = { withPtyPair, take };
