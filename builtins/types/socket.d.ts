// The `socket` binding, and the interface between a net.Socket and its `_handle`.

/** Zero for success, or a negative errno. */
type Status = number;

interface SocketName {
  address: string;
  family: 'IPv4' | 'IPv6';
  port: number;
}

/**
 * What a net.Socket needs of its `_handle`: `new net.Socket({ handle })` takes any object of this shape. The socket
 * sets `owner`, `onread` and `ondrain`; the handle calls the two as its own methods, never from inside `write`.
 * `node/net/handle` exports `Handle`, the implementation on a descriptor.
 */
interface SocketHandle {
  owner: any;
  /**
   * A positive `length` says that `bytes[0..length)` arrived. `bytes` is only lent: it is overwritten after the call.
   * Zero is the end of input and a negative length is an errno; both stop the reading.
   */
  onread(length: number, bytes?: Uint8Array): void;
  /** Called once when the queue that a write left has emptied (0) or failed (an errno). */
  ondrain(status: Status): void;
  /** Both may be called repeatedly. */
  readStart(): void;
  readStop(): void;
  /**
   * Writes at once what the system takes and queues the rest, behind anything queued before. Returns 0 when all is
   * written (no `ondrain` follows), the number of queued bytes (`ondrain` follows), or a negative errno.
   * A string is UTF-8 unless `latin1` is set. A queued view is not copied.
   */
  write(data: string | ArrayBufferView, latin1?: boolean): number;
  /** The same for several chunks, as `[data, latin1, data, latin1, ...]`. */
  writev(chunks: (string | ArrayBufferView | boolean)[]): number;
  /** Ends the output. Called with nothing queued. `done` is not called after `close`. */
  shutdown(done: (status: Status) => void): void;
  /** Drops what is queued; nothing is called afterwards but `done`, in the loop's close phase. */
  close(done?: () => void): void;
  /** Bytes accepted by `write` and `writev`, and how many of them are still queued. */
  readonly bytesWritten: number;
  readonly writeQueueSize: number;

  // A handle may leave out the rest.
  /** The error with which the queued write has failed, until `ondrain` reports it. */
  getWriteStatus?(): Status;
  readonly fd?: number;
  ref?(): void;
  unref?(): void;
  localName?(): SocketName | undefined;
  peerName?(): SocketName | undefined;
  setNoDelay?(on: boolean): Status;
  /** `delay` and `interval` are in seconds. */
  setKeepAlive?(on: boolean, delay: number, interval?: number, count?: number): Status;
  /** Closes a TCP connection with RST. */
  reset?(done?: () => void): Status;
}

// `Handle` in node/net/handle.js has more, for pipes, terminals and IPC:
//
//   Handle.open(fd)            takes over any socket, pipe or terminal (0, 1 and 2 are never closed); throws system errors
//   handle.kind                'tcp', 'unix', 'udp', 'pipe' or 'tty'
//   handle.setBlocking(true)   makes every write finish before it returns
//   handle.writeWithFd(data, fd)   as `write`, on a Unix socket; a duplicate of `fd` travels with the first byte
//   handle.acceptFds()         from now on keeps the descriptors that arrive, in order, for...
//   handle.takeFd()            ...which returns the oldest (the caller owns it), or -1
//
// To pass a socket, a server or a dgram socket, send `x._handle.fd`. The receiver rebuilds it with
// `new net.Socket({ handle: Handle.open(fd) })`, `server.listen(Handle.open(fd))` or `udp.bind(Handle.open(fd))`.
// cluster sends bare Handles, and expects `Handle.open(fd)` at the other end.
//
// node/net/direct.js lets a protocol bypass the socket's Readable and Writable sides:
//
//   takeInput(socket, receive)   `receive(socket, length, bytes)` gets all input in place of 'data' events; `bytes`
//                                is lent, as in `onread`. Starts reading. The end of input and errors still come as
//                                'end' and 'error'; `pause()` and `resume()` stop and start the reading; `bytesRead`
//                                and the idle timeout keep working. Returns false, having done nothing, for a stream
//                                that is not a connected net.Socket or has input buffered or an encoding set.
//   returnInput(socket)          input goes to the Readable side again, which is left neither flowing nor paused.
//   writeNow(socket, data)       `data` is a string for UTF-8, or an array as for `writev`. Returns true if everything
//                                was written at once, and false if the Writable side has the rest. Returns undefined,
//                                having done nothing, unless it is an idle net.Socket whose writes nothing wraps.
//   copyOf(bytes, start, end)    a Buffer of its own with these lent bytes.

type NativeSocket = Native<'socket'>;
type BlockRules = Native<'block rules'>;

interface Bindings {
  socket: {
    unopened(): NativeSocket;
    /** Gives `socket` a new, unconnected descriptor; `family` is 4, 6, or 0 for a Unix socket. */
    create(socket: NativeSocket, family: number): Status;
    open(fd: number, duplicate: boolean): NativeSocket;
    kind(socket: NativeSocket): 'tcp' | 'unix' | 'udp' | 'pipe' | 'tty';
    fd(socket: NativeSocket): number;
    /** Sets what a socket calls: `target.onread` when bytes arrive, and `onEvent` for the rest. */
    attach<T>(socket: NativeSocket, target: T, onEvent: (target: T, event: number, value: any) => void): void;
    /** A Unix socket takes its path as `address`. */
    bind(socket: NativeSocket, address: string, port: number, ipv6Only: boolean, reusePort: boolean): Status;
    listen(socket: NativeSocket, backlog: number): Status;
    connect(socket: NativeSocket, address: string, port: number): Status;
    setReading(socket: NativeSocket, on: boolean): void;
    write(socket: NativeSocket, data: string | ArrayBufferView, latin1?: boolean): number;
    writev(socket: NativeSocket, chunks: unknown[]): number;
    writeWithFd(socket: NativeSocket, data: string | ArrayBufferView, fd: number): number;
    /** The error with which the queued write has failed, until `ondrain` reports it. */
    getWriteStatus(socket: NativeSocket): Status;
    /** Whether a read of `fd` would return at once, with data, the end of input or an error. */
    hasInput(fd: number): boolean;
    acceptFds(socket: NativeSocket): void;
    takeFd(socket: NativeSocket): number;
    bytesWritten(socket: NativeSocket): number;
    writeQueueSize(socket: NativeSocket): number;
    shutdown(socket: NativeSocket, done: (status: Status) => void): void;
    close(socket: NativeSocket, done?: () => void): void;
    setReferenced(socket: NativeSocket, on: boolean): void;
    setBlocking(socket: NativeSocket, on: boolean): void;
    setNoDelay(socket: NativeSocket, on: boolean): Status;
    setKeepAlive(socket: NativeSocket, on: boolean, delay: number, interval?: number, count?: number): Status;
    setResetOnClose(socket: NativeSocket): Status;
    /** Reads the IP type of service, after setting it if `value` is given. */
    typeOfService(socket: NativeSocket, value?: number): number;
    name(socket: NativeSocket, peer: boolean): SocketName | undefined;
    /** 4, 6, or 0 for text that is not an IP address. */
    ipVersion(text: string): number;
    /** The address in its usual spelling, and as 32 hexadecimal digits with IPv4 mapped into IPv6. */
    parseIp(text: string): [string, string] | undefined;

    createRules(): BlockRules;
    /** `kind` is 0 for an address, 1 for a subnet and 2 for a range. Returns false if `start` is greater than `end`. */
    updateRule(rules: BlockRules, isAdded: boolean, kind: number, start: string, end: string, prefix: number): boolean;
    clearRules(rules: BlockRules): void;
    countRules(rules: BlockRules): number;
    listRules(rules: BlockRules): [text: string, sortKey: number][];
    /** False unless `address` has this IP `version`. */
    matchRules(rules: BlockRules, address: string, version: number): boolean;
    /** Retains `rules` for as long as any thread or message holds `carrier`. */
    exportRules(rules: BlockRules, carrier: SharedArrayBuffer): void;
    importRules(carrier: SharedArrayBuffer): BlockRules;
  };
}
