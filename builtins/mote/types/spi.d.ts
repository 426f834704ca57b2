/// <reference types="node" />

declare module 'mote:spi' {
  export type Bytes = ArrayBufferView | readonly number[];

  export interface Options {
    /** Twice the clock's polarity, plus its phase. 0 by default. */
    mode?: 0 | 1 | 2 | 3;
    /** The fastest clock that the device allows, in hertz. 1,000,000 by default. */
    speed?: number;
    /** 8 by default. A wider word takes 2 or 4 bytes, in the processor's order. */
    bitsPerWord?: number;
    lsbFirst?: boolean;
    /** By default, as the board's description has it. */
    chipSelectHigh?: boolean;
  }

  /** Promise calls run in the order in which they were made. A `Sync` call may overtake them. */
  export class Device {
    constructor(path: string, options?: Options);
    readonly path: string;
    /** Selects the device, sends `data`, and gives the equally many bytes that came in meanwhile. */
    transfer(data: Bytes, options?: { speed?: number }): Promise<Buffer>;
    transferSync(data: Bytes, options?: { speed?: number }): Buffer;
    /** Refuses new calls, and releases the device once those already made are done. */
    close(): Promise<void>;
    [Symbol.dispose](): void;
  }

  /** `path` is like '/dev/spidev0.0': the bus, then the chip select. */
  export function open(path: string, options?: Options): Device;
  /** The paths of the devices. */
  export function list(): string[];
}
