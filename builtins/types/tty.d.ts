interface Bindings {
  tty: {
    /** A stream socket counts as a pipe, and a device that is no terminal as a file. */
    kind(fd: number): 'tty' | 'file' | 'pipe' | 'unknown';
    windowSize(fd: number): [columns: number, rows: number] | undefined;
    reopen(fd: number): void;
    modes(fd: number): Native<'modes'> | undefined;
    /** Returns zero or a negative errno. */
    setModes(fd: number, original: Native<'modes'>, raw: boolean, isBinary: boolean): number;
    /** The writes take all of the data. They return zero, 1 if some of it is queued, or a negative errno. */
    writeText(fd: number, text: string): number;
    writeBytes(fd: number, bytes: Bytes): number;
    /** The bytes that are queued for the pipe or socket of `fd`. */
    getQueuedSize(fd: number): number;
    /** Calls back with zero or a negative errno once no output is queued for `fd`. */
    waitForDrain(fd: number, callback: (status: number) => void): void;
    /** Has an effect only on a socket. */
    endOutput(fd: number): boolean;
  };
}
