// The `udp` binding. A negative number is an errno.

type NativeUdp = Native<'udp'>;

interface Bindings {
  udp: {
    /** The socket gets its descriptor from `bind`, `adopt` or `membership`. */
    create(isIpv6: boolean): NativeUdp;
    /** Takes a duplicate of `fd`. */
    adopt(udp: NativeUdp, fd: number): Status;
    fd(udp: NativeUdp): number;
    bind(
      udp: NativeUdp,
      address: string,
      port: number,
      reuseAddr: boolean,
      reusePort: boolean,
      ipv6Only: boolean,
    ): Status;
    connect(udp: NativeUdp, address: string, port: number): Status;
    disconnect(udp: NativeUdp): Status;
    name(udp: NativeUdp, peer: boolean): SocketName | Status;
    /** Never waits: after EAGAIN, use `whenWritable`. */
    send(udp: NativeUdp, bytes: Bytes, address?: string, port?: number): number;
    whenWritable(udp: NativeUdp, callback: () => void): void;
    /** Starts receiving, which keeps the process alive. */
    receive(udp: NativeUdp, callback: (message: any, address: string, family: string, port: number) => void): void;
    setReferenced(udp: NativeUdp, on: boolean): void;
    close(udp: NativeUdp): void;
    /** `option` is the name of the method that sets it. */
    set(udp: NativeUdp, option: string, value: number): Status;
    /** Reads the size, or sets it if `size` is given. */
    bufferSize(udp: NativeUdp, ofInput: boolean, size?: number): number;
    setMulticastInterface(udp: NativeUdp, address: string): Status;
    membership(udp: NativeUdp, join: boolean, group: string, interfaceAddress?: string, source?: string): Status;

    // With the `hardware` feature: the Unix domain. A path that starts with a NUL is an abstract address.
    /** Gives `udp` a descriptor and starts receiving. `message` is an errno after a failure. */
    openUnix(udp: NativeUdp, onMessage: (message: Uint8Array | number, senderPath?: string) => void): Status;
    bindUnix(udp: NativeUdp, path: string): Status;
    connectUnix(udp: NativeUdp, path: string): Status;
    /** Never waits. A connected socket uses `send`. */
    sendUnix(udp: NativeUdp, bytes: Bytes, path: string): number;
    /** Blocks while the receiver's queue is full. A positive `pid` is given as the sender, if that is permitted. */
    sendNotification(path: string, state: string, pid: number): Status;
    /** Blocks while the receiver's queue is full. */
    sendJournalEntry(path: string, entry: Bytes): Status;
  };
}
