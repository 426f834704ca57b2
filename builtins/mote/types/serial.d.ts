/// <reference types="node" />

declare module 'mote:serial' {
  import { Duplex } from 'node:stream';

  export interface Settings {
    /** Any rate that the driver can make to within 5%. */
    baudRate: number;
    /** 8 by default. */
    dataBits?: 5 | 6 | 7 | 8;
    /** 'none' by default. */
    parity?: 'none' | 'even' | 'odd' | 'mark' | 'space';
    /** 1 by default. */
    stopBits?: 1 | 2;
    /** 'hardware' is RTS/CTS, and 'software' is XON/XOFF. 'none' by default. */
    flowControl?: 'none' | 'hardware' | 'software';
  }

  export interface Options extends Settings {
    /** Whether to keep out others who also `flock` the port. True by default. */
    lock?: boolean;
  }

  export interface PortInfo {
    path: string;
    /** A path that stays the same when the adapter is plugged in again, where udev makes one. */
    stablePath?: string;
    /** This and the rest are for USB adapters. The ids are four hexadecimal digits. */
    vendorId?: string;
    productId?: string;
    manufacturer?: string;
    product?: string;
    serialNumber?: string;
  }

  export interface ErrorCounts {
    /** Bytes that were dropped for a wrong parity bit. */
    parity: number;
    /** Bytes that were dropped for a missing stop bit, which usually means a wrong rate. */
    framing: number;
    /** Times that input was lost because the hardware's or the driver's buffer was full. */
    overrun: number;
    /** Break conditions. */
    break: number;
  }

  /**
   * Unplugging destroys it with `ERR_SERIAL_DISCONNECTED`, once its buffered input has been read. `destroy()` drops
   * unsent output.
   */
  export class SerialPort extends Duplex {
    constructor(path: string, options: Options);
    readonly path: string;
    readonly settings: Readonly<Required<Settings>>;
    /** Changes the given settings at once: `drain()` first. */
    configure(settings: Partial<Settings>): void;
    getSignals(): { cts: boolean; dsr: boolean; dcd: boolean; ri: boolean };
    /** Changes the given lines. `true` is asserted. */
    setSignals(signals: { dtr?: boolean; rts?: boolean; break?: boolean }): void;
    /** The driver's counts since the port was opened. Throws if the driver keeps none. */
    getErrorCounts(): ErrorCounts;
    /** Resolves once all that was written has been sent. */
    drain(): Promise<void>;
    /** Drops all input that the program has not yet read, in the kernel and in the stream's buffer. */
    discardInput(): void;
    /** Sends what was written, then releases the port. */
    close(): Promise<void>;
    /** A port that is being read keeps the process alive, unless `unref` is called. */
    ref(): this;
    unref(): this;
  }

  export function open(path: string, options: Options): SerialPort;
  /** The ports that have hardware behind them. */
  export function list(): PortInfo[];
}
