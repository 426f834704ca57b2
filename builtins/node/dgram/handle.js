// A UDP socket's `_handle`: the descriptor, and the datagrams that wait for room in it.

const active = require('internal/active_handles');
const binding = internalBinding('udp');
const { EAGAIN, EINVAL } = internalBinding('constants').os.errno;

class UdpHandle {
  /** @type {{ bytes: Uint8Array, address?: string, port?: number, done?: (result: number) => void }[]} */
  waiting = [];
  resourceName = 'UDPWrap';

  /** @param {string} type */
  constructor(type) {
    this.native = binding.create(type === 'udp6');
    active.observer?.open(this);
  }

  get fd() {
    return binding.fd(this.native);
  }

  bind(address, port, { reuseAddr, reusePort, ipv6Only }) {
    return binding.bind(this.native, address, port, Boolean(reuseAddr), Boolean(reusePort), Boolean(ipv6Only));
  }

  /** `done` gets the number of bytes or an errno, never before `send` has returned. */
  send(bytes, address, port, done) {
    const result = this.waiting.length > 0 ? -EAGAIN : binding.send(this.native, bytes, address, port);
    if (result !== -EAGAIN) {
      if (done) process.nextTick(done, result);
    } else if (this.waiting.push({ bytes, address, port, done }) === 1) {
      binding.whenWritable(this.native, () => this.#flush());
    }
  }

  #flush() {
    let sent = 0;
    for (const { bytes, address, port, done } of this.waiting) {
      const result = binding.send(this.native, bytes, address, port);
      if (result === -EAGAIN) break;
      if (done) process.nextTick(done, result);
      sent++;
    }
    this.waiting.splice(0, sent);
    if (this.waiting.length > 0) binding.whenWritable(this.native, () => this.#flush());
  }

  /** @param {boolean} on */
  setReferenced(on) {
    active[on ? 'add' : 'delete'](this);
    binding.setReferenced(this.native, on);
  }

  close() {
    active.delete(this);
    active.observer?.close(this);
    binding.close(this.native);
    const { ECANCELED } = internalBinding('constants').os.errno;
    for (const { done } of this.waiting.splice(0)) if (done) process.nextTick(done, -ECANCELED);
  }
}

/**
 * Binds a socket that a cluster's primary only passes on.
 * @param {any} place
 * @returns {InstanceType<typeof import('node/net/handle').Handle> | Status}
 */
function bindShared(place) {
  const { Handle } = require('node/net/handle');
  const udp = new UdpHandle(place.addressType);
  const status =
    place.fd === undefined ? udp.bind(place.address, place.port, place) : binding.adopt(udp.native, place.fd);
  const handle = status || Handle.open(udp.fd, true);
  udp.close();
  if (typeof handle === 'number' || handle.kind === 'udp') return handle;
  handle.close();
  return -EINVAL;
}

module.exports = { UdpHandle, bindShared };
