/// <reference types="node" />

declare module 'mote:gpio' {
  import { EventEmitter } from 'node:events';

  export interface Settings {
    /** 'input' by default. 'as-is' reads a line without changing it. */
    direction?: 'input' | 'output' | 'as-is';
    /** 'as-is' by default. */
    bias?: 'as-is' | 'pull-up' | 'pull-down' | 'none';
    /** Makes 1 mean a low voltage, and 'rising' a fall in voltage. */
    activeLow?: boolean;
    /** For an input: the edges to emit. 'none' by default. */
    edge?: 'none' | 'rising' | 'falling' | 'both';
    /** For an input: the milliseconds, perhaps a fraction, for which a level must hold before it counts. */
    debounce?: number;
    /** For an output: its value from the first instant. 0 by default. */
    value?: 0 | 1 | boolean;
    /** For an output. 'push-pull' by default. */
    drive?: 'push-pull' | 'open-drain' | 'open-source';
  }

  export interface Options extends Settings {
    /** A path or a number. Without it, a number is a line of chip 0 and a name is sought on every chip. */
    chip?: string | number;
    /** The name under which others see the line held. 'mote' by default. */
    consumer?: string;
  }

  export interface Edge {
    edge: 'rising' | 'falling';
    /** The line's value just after the edge. */
    value: 0 | 1;
    /** When the kernel saw it, in nanoseconds on the clock of `process.hrtime.bigint()`. */
    timestamp: bigint;
    /** How many edges before this one the kernel dropped, because the program fell behind. */
    missed: number;
  }

  export interface ChipInfo {
    path: string;
    label: string;
    lines: { offset: number; name: string; direction: 'input' | 'output'; used: boolean; consumer: string }[];
  }

  export class Line extends EventEmitter<{ edge: [Edge]; error: [Error]; close: [] }> {
    constructor(line: number | string, options?: Options);
    /** The chip's path. */
    readonly chip: string;
    readonly offset: number;
    readonly closed: boolean;
    read(): 0 | 1;
    write(value: 0 | 1 | boolean): void;
    /** Changes the given settings without letting go of the line. A new direction drops those of the old one. */
    configure(settings: Settings): void;
    /** A line that reports edges keeps the process alive, unless `unref` is called. */
    ref(): this;
    unref(): this;
    close(): void;
    [Symbol.dispose](): void;
  }

  /** Takes a line by its number on a chip, or by its name. */
  export function open(line: number | string, options?: Options): Line;
  export function list(): ChipInfo[];
}
