// The `hardware` binding. Its system errors carry no path: `internal/hardware` adds the device and the cure.

type NativeDevice = Native<'device'>;
type NativeLine = Native<'line'>;
type NativePollSet = Native<'poll set'>;
type HardwareError = Error & { errno?: number; code?: string; syscall?: string };
/** A device, or a descriptor that the caller owns. */
type DeviceArgument = NativeDevice | number;
/** Returns its result, or runs on the blocking pool if a callback follows all of its arguments. */
type HardwareCall<Args extends unknown[], Result = void> = (
  ...args: Args | [...Args, (error: HardwareError | null, result: Result) => void]
) => Result;

interface Bindings {
  hardware: {
    /** Returns a descriptor that the caller owns. With `lock`, fails with EBUSY if another holds its `flock`. */
    openPort: HardwareCall<[path: string, lock: boolean], number>;
    /** `flags` are `PORT_FLAGS` of `internal/hardware`. */
    configurePort: HardwareCall<
      [
        fd: number,
        rate: number,
        dataBits: number,
        parity: string,
        stopBits: number,
        flags: number,
        readLimits: [vmin: number, vtime: number],
      ],
      [rate: number, tookFormat: boolean]
    >;
    getBaudRate: HardwareCall<[fd: number], number>;
    /** Also empties the kernel's queues. */
    setBaudRate: HardwareCall<[fd: number, rate: number]>;
    getSignals: HardwareCall<[fd: number], [cts: boolean, dsr: boolean, dcd: boolean, ri: boolean]>;
    /** Leaves a signal that is `undefined` as it is. */
    setSignals: HardwareCall<[fd: number, dtr?: boolean, rts?: boolean, isBreak?: boolean]>;
    /** Returns the flag's previous state. */
    accessLowLatency: HardwareCall<[fd: number, newState: boolean | undefined], boolean>;
    /** The driver's totals, which wrap at 32 bits. */
    getErrorCounts(fd: number): [framing: number, overrun: number, parity: number, breaks: number, bufferFull: number];
    /** Releases the port but keeps `fd` allocated, so that reads and writes fail with EBADF until it is closed. */
    invalidatePort(fd: number): void;
    /** Empties the kernel's queues. */
    discard: HardwareCall<[fd: number, input: boolean, output: boolean]>;
    drain: HardwareCall<[fd: number]>;

    /** An epoll set, at first unreferenced. `events` are the kernel's. */
    createPollSet(onEvent: (fd: number, events: number) => void): NativePollSet;
    /** `operation` is an `EPOLL_CTL_` number. */
    updatePollSet(set: NativePollSet, operation: number, fd: number, events: number): void;
    refPollSet(set: NativePollSet, isReferenced: boolean): void;
    closePollSet(set: NativePollSet): void;

    /** `flags` are the kernel's, here and below. */
    describeChip(path: string): [label: string, lines: { name: string; consumer: string; flags: number }[]];
    requestLine(
      chip: string,
      offset: number,
      consumer: string,
      flags: number,
      value: boolean,
      debounceMicroseconds: number,
    ): NativeLine;
    configureLine(line: NativeLine, flags: number, value: boolean, debounceMicroseconds: number): void;
    readLine(line: NativeLine): 0 | 1;
    writeLine(line: NativeLine, value: boolean): void;
    /** Edges that were already read may still be reported after `releaseLine`. */
    watchLine(
      line: NativeLine,
      onEdge: (isRising: boolean, seconds: number, nanoseconds: number, number: number) => void,
      onError: (error: Error) => void,
    ): void;
    refLine(line: NativeLine, on: boolean): void;
    releaseLine(line: NativeLine): void;

    openDevice(path: string): NativeDevice;
    closeDevice(device: NativeDevice): void;

    /** With `force`, also takes an address that a kernel driver owns. */
    selectI2cAddress: HardwareCall<[device: DeviceArgument, address: number, force: boolean, pec: boolean]>;
    /** The adapter's `I2C_FUNC_` bits. */
    getI2cFunctions: HardwareCall<[device: DeviceArgument], number>;
    /** `data` holds the messages end to end. Each has a step: its length times two, plus one if it is read. */
    transferI2c: HardwareCall<[device: DeviceArgument, data: Uint8Array, steps: number[], address: number], Uint8Array>;
    /** `operation` is one of `SMBUS` in `internal/hardware`. */
    smbus: HardwareCall<[device: DeviceArgument, operation: number, register: number, data: Uint8Array], Uint8Array>;

    /** Sets the bits of the kernel's mode that are in `mask`, and returns the new settings. */
    configureSpi: HardwareCall<
      [device: DeviceArgument, mode: number, mask: number, bitsPerWord?: number, speed?: number],
      [mode: number, bitsPerWord: number, speed: number]
    >;
    /**
     * `data` holds the segments end to end. `fields` has six numbers for each: its length, its direction (1 sends,
     * 2 receives, 3 does both), speed, bits per word, delay in microseconds, and 1 to toggle the chip select after it.
     */
    transferSpi: HardwareCall<[device: DeviceArgument, data: Uint8Array, fields: number[]], Uint8Array>;
  };
}
