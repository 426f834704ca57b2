// Structured clones, ports and workers.

type CloneWriter = Native<'CloneWriter'>;
type CloneReader = Native<'CloneReader'>;
type PortHandle = Native<'Port'>;

interface Bindings {
  clone: {
    /** Without a plain prototype, every object is offered to `other`. */
    newWriter(plainPrototype?: object): CloneWriter;
    /** `other` is offered each value that may not be plain, and returns whether it wrote it. */
    writeValue(writer: CloneWriter, value: unknown, other: (value: any) => boolean): void;
    writeByte(writer: CloneWriter, byte: number): void;
    writeVarint(writer: CloneWriter, low: number, high?: number): void;
    writeDouble(writer: CloneWriter, value: number): void;
    writeBytes(writer: CloneWriter, bytes: Bytes): void;
    /** Undefined if `view` is out of bounds. */
    isLengthTracking(view: ArrayBufferView): boolean | undefined;
    /** Gives an object the next id. */
    noteWritten(writer: CloneWriter, object: object): void;
    takeWritten(writer: CloneWriter): any;

    newReader(input: Bytes): CloneReader;
    readValue(reader: CloneReader, other: (tag: number, buffer?: any) => unknown, objects: unknown[]): any;
    readByte(reader: CloneReader): number;
    readTagIf(reader: CloneReader, tag: number): boolean;
    readVarint(reader: CloneReader): [high: number, low: number];
    readDouble(reader: CloneReader): number;
    /** Returns where the bytes start. */
    skipBytes(reader: CloneReader, length: number): number;
  };

  worker: {
    newChannel(): [PortHandle, PortHandle];
    joinBroadcast(name: string): PortHandle;
    /** Lets any thread send to the other end of the port. */
    nameThread(port: PortHandle, threadId: number): void;
    routeToThread(threadId: number): PortHandle | undefined;
    /** False if one of the ports is the message's own target. */
    post(port: PortHandle, bytes: Bytes, shared: SharedArrayBuffer[], ports: PortHandle[]): boolean;
    receive(port: PortHandle): [bytes: Uint8Array, shared: SharedArrayBuffer[], ports: PortHandle[]] | undefined;
    /** Calls back when a message or the end arrives, and again for as long as that returns true. */
    watchPort(port: PortHandle, onNews: () => boolean): void;
    wakePort(port: PortHandle): void;
    /** Whether the other side has closed and nothing is left to read. */
    isDrained(port: PortHandle): boolean | undefined;
    refPort(port: PortHandle, referenced: boolean): void;
    closePort(port: PortHandle, onClosed?: () => void): void;
    /** Stores a duplicate of `fd` in the port. It closes with the port unless `takeDescriptor` takes it. */
    storeDescriptor(port: PortHandle, fd: number): void;
    takeDescriptor(port: PortHandle): number | undefined;

    /** Returns the request's id, or undefined if `ifAvailable` is set and the request would have to wait. */
    requestLock(name: string, isShared: boolean, ifAvailable: boolean, steal: boolean): number | undefined;
    /** Removes a held or pending request. */
    releaseLock(name: string, id: number): void;
    /** The next event of this thread's requests. `isGranted` is false if the lock was stolen. */
    takeLockEvent(): [id: number, isGranted: boolean] | undefined;
    watchLockEvents(onEvent: (id: number, isGranted: boolean) => void): void;

    spawn(
      execArgv: string[] | undefined,
      environment: Record<string, string> | undefined,
      heapMegabytes: number | undefined,
      stackMegabytes: number | undefined,
      onExit: (code: number, isOutOfMemory: boolean) => void,
    ): [Native<'Worker'>, PortHandle, threadId: number];
    /** Undefined if the cell does not hold what is expected. */
    startWait(cell: Bytes, expected: Bytes, onNotify: () => void): Native<'Wait'> | undefined;
    /** Returns whether a notification came first. */
    endWait(wait: Native<'Wait'>): boolean;
    terminate(worker: Native<'Worker'>): void;
    refWorker(worker: Native<'Worker'>, referenced: boolean): void;
    timingOf(worker: Native<'Worker'>): number[];
    /** There is no answer if the worker ends first. */
    probe(
      worker: Native<'Worker'>,
      onAnswer: (answer?: [user: number, system: number, heap: number, buffers: number, limit: number]) => void,
    ): void;
    /** Returns whether the descriptor counted as open before. */
    trackDescriptor(fd: number, isOpen: boolean): boolean;
    takeParentPort(): PortHandle | undefined;
  };
}
