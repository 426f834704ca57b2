/** Each of `stdio` is a descriptor to inherit, -1 for nothing, or -2 for a pipe. */
type ChildCommand = [
  file: string,
  args: string[],
  env: string[],
  cwd: string | Uint8Array | undefined,
  stdio: number[],
  detached: boolean,
  uid: number | undefined,
  gid: number | undefined,
];

type TerminalSize = [columns: number, rows: number, pixelWidth: number, pixelHeight: number];

interface Bindings {
  child: {
    /** The id is a negative errno if the program did not start. A pipe is -1 where there is none. */
    spawn(command: ChildCommand, onExit: (status: number, signal: number) => void): [pid: number, pipes: number[]];
    /** The id, the signal and the errno are zero for none. */
    run(
      command: ChildCommand,
      input: string | Bytes | undefined,
      timeout: number,
      maxOutput: number,
      killSignal: number,
    ): [pid: number, status: number, signal: number, errno: number, outputs: any[]];
    /** Returns zero or a negative errno. */
    kill(pid: number, signal: number): number;
    setReferenced(pid: number, referenced: boolean): void;
    unreadBytes(fd: number): number;
    reapOrphans(): void;

    // With the `hardware` feature. The caller owns the returned descriptors, which are non-blocking.
    openTerminal(size: TerminalSize): [master: number, slave: number, slavePath: string];
    /** Ignores the command's `stdio` and `detached`. If the program cannot run, the child prints why and exits with 1. */
    spawnInTerminal(
      command: ChildCommand,
      size: TerminalSize,
      isUtf8: boolean,
      onExit: (status: number, signal: number) => void,
    ): [master: number, pid: number, slavePath: string];
    resizeTerminal(fd: number, size: TerminalSize): Status;
    getForegroundGroup(fd: number): number | undefined;
  };
}
