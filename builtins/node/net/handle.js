// A socket, pipe or terminal: the `_handle` of a net.Socket or a net.Server. types/socket.d.ts has the contract.

const active = require('internal/active_handles');
const binding = internalBinding('socket');

const { write, writev, setReading } = binding;

// What the binding reports, as in src/bindings/socket/mod.rs.
const DRAINED = 0;
const CONNECTED = 1;
const ACCEPTED = 2;

function onEvent(handle, event, value) {
  if (event === DRAINED) handle.ondrain(value);
  else if (event === CONNECTED) handle.onconnect(value);
  else if (event === ACCEPTED) handle.onconnection(0, new Handle(value));
  else {
    handle.reading = false;
    handle.onread(value);
  }
}

/** One that is made without `native` has no descriptor until `create`. */
class Handle {
  /** @type {NativeSocket} */
  native;
  owner = null;
  onread = null;
  ondrain = null;
  reading = false;

  /** @param {NativeSocket} [native] */
  constructor(native = binding.unopened()) {
    this.native = native;
    active.observer?.attach(this);
    binding.attach(native, this, onEvent);
    active.add(this);
  }

  /**
   * @param {number} fd
   * @param {boolean} [duplicate] whether the caller keeps `fd`
   */
  static open(fd, duplicate = false) {
    return new Handle(binding.open(fd, duplicate));
  }

  get fd() {
    return binding.fd(this.native);
  }

  get kind() {
    return binding.kind(this.native);
  }

  get resourceName() {
    if (this.fd === -1) return undefined;
    if (this.kind === 'tcp') return 'onconnection' in this ? 'TCPServerWrap' : 'TCPSocketWrap';
    return { tty: 'TTYWrap', udp: 'UDPWrap' }[this.kind] ?? 'PipeWrap';
  }

  get bytesWritten() {
    return binding.bytesWritten(this.native);
  }

  get writeQueueSize() {
    return binding.writeQueueSize(this.native);
  }

  getWriteStatus() {
    return binding.getWriteStatus(this.native);
  }

  /**
   * Takes a new descriptor in place of any it had.
   * @param {number} family 4, 6, or 0 for a Unix socket
   */
  create(family) {
    return binding.create(this.native, family);
  }

  bind(address, port = 0, ipv6Only = false, reusePort = false) {
    return binding.bind(this.native, address, port, ipv6Only, reusePort);
  }

  /** @type {(backlog: number, onconnection: (status: Status, client: Handle) => void) => Status} */
  listen(backlog, onconnection) {
    this.onconnection = onconnection;
    active.observer?.open(this);
    return binding.listen(this.native, backlog);
  }

  /** @type {(address: string, port: number, onconnect: (status: Status) => void) => Status} */
  connect(address, port, onconnect) {
    this.onconnect = onconnect;
    active.observer?.open(this);
    return binding.connect(this.native, address, port);
  }

  readStart() {
    if (!this.reading) setReading(this.native, (this.reading = true));
  }

  readStop() {
    if (this.reading) setReading(this.native, (this.reading = false));
  }

  write(data, latin1) {
    return write(this.native, data, latin1);
  }

  writev(chunks) {
    return writev(this.native, chunks);
  }

  writeWithFd(data, fd) {
    return binding.writeWithFd(this.native, data, fd);
  }

  acceptFds() {
    binding.acceptFds(this.native);
  }

  takeFd() {
    return binding.takeFd(this.native);
  }

  shutdown(done) {
    binding.shutdown(this.native, done);
  }

  close(done) {
    active.delete(this);
    active.observer?.close(this, done !== undefined);
    binding.close(this.native, done);
  }

  reset(done) {
    const status = binding.setResetOnClose(this.native);
    if (status === 0) this.close(done);
    return status;
  }

  ref() {
    if (this.fd >= 0) active.add(this);
    binding.setReferenced(this.native, true);
  }

  unref() {
    active.delete(this);
    binding.setReferenced(this.native, false);
  }

  localName() {
    return binding.name(this.native, false);
  }

  peerName() {
    return binding.name(this.native, true);
  }

  setBlocking(on) {
    binding.setBlocking(this.native, Boolean(on));
    return 0;
  }

  setNoDelay(on) {
    return binding.setNoDelay(this.native, on);
  }

  setKeepAlive(on, delay, interval, count) {
    return binding.setKeepAlive(this.native, on, delay, interval, count);
  }

  /** @param {number} [value] */
  typeOfService(value) {
    return binding.typeOfService(this.native, value);
  }
}

/** `process.binding('pipe_wrap').Pipe`, in which node-pty up to 1.0 wraps a terminal for a net.Socket. */
class Pipe extends Handle {
  /** Ignores the type of pipe that callers pass. */
  constructor() {
    super(undefined);
  }

  /** @type {(fd: number) => Status} Takes over `fd`. */
  open(fd) {
    let native;
    try {
      native = binding.open(fd, false);
    } catch (error) {
      if (error.errno === undefined) throw error;
      return error.errno;
    }
    binding.close(this.native);
    binding.attach((this.native = native), this, onEvent);
    return 0;
  }
}

module.exports = { Handle, Pipe };
