/// <reference types="node" />

declare module 'mote:i2c' {
  export type Bytes = ArrayBufferView | readonly number[];
  /** Bytes to write, or a number of bytes to read: 1 to 8,192 of either. */
  export type Message = { write: Bytes } | { read: number };

  export interface Options {
    /** Adds and checks SMBus packet error codes. */
    pec?: boolean;
  }

  /** Promise calls run in the order in which they were made. A `Sync` call may overtake them. */
  export class Device {
    constructor(bus: number | string, address: number, options?: Options);
    readonly path: string;
    readonly address: number;
    /** Up to 42 messages, joined by repeated starts. Gives a buffer for each that reads. */
    transfer(messages: readonly Message[]): Promise<Buffer[]>;
    transferSync(messages: readonly Message[]): Buffer[];
    /** A transfer of one message. */
    read(length: number): Promise<Buffer>;
    readSync(length: number): Buffer;
    write(data: Bytes): Promise<void>;
    writeSync(data: Bytes): void;
    /** This and the rest are SMBus operations, which also work on adapters that can do nothing else. */
    receiveByte(): Promise<number>;
    receiveByteSync(): number;
    sendByte(value: number): Promise<void>;
    sendByteSync(value: number): void;
    readByte(register: number): Promise<number>;
    readByteSync(register: number): number;
    writeByte(register: number, value: number): Promise<void>;
    writeByteSync(register: number, value: number): void;
    /** Words are little-endian. For a big-endian sensor, use `readRegisters` and `readInt16BE`. */
    readWord(register: number): Promise<number>;
    readWordSync(register: number): number;
    writeWord(register: number, value: number): Promise<void>;
    writeWordSync(register: number, value: number): void;
    /** 1 to 32 bytes, from `register` onwards. */
    readRegisters(register: number, length: number): Promise<Buffer>;
    readRegistersSync(register: number, length: number): Buffer;
    writeRegisters(register: number, data: Bytes): Promise<void>;
    writeRegistersSync(register: number, data: Bytes): void;
    /** An SMBus block, whose length goes before it on the wire. */
    readBlock(register: number): Promise<Buffer>;
    readBlockSync(register: number): Buffer;
    writeBlock(register: number, data: Bytes): Promise<void>;
    writeBlockSync(register: number, data: Bytes): void;
    /** Refuses new calls, and releases the device once those already made are done. */
    close(): Promise<void>;
    [Symbol.dispose](): void;
  }

  /** `bus` is a number or a path, and `address` has 7 bits. Nothing is sent until the first transfer. */
  export function open(bus: number | string, address: number, options?: Options): Device;
  /** The paths of the buses. */
  export function list(): string[];
  /** The addresses from 0x08 to 0x77 that answer, or that a kernel driver owns. */
  export function scan(bus: number | string): Promise<number[]>;
  export function scanSync(bus: number | string): number[];
}
