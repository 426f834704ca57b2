interface Bindings {
  os: {
    uname(): [system: string, host: string, release: string, version: string, machine: string];
    totalMemory(): number;
    freeMemory(): number;
    uptime(): number;
    loadAverage(): number[];
    availableParallelism(): number;
    cpus(): [model: string, megahertz: number, milliseconds: number[]][];
    interfaces(): [
      name: string,
      address: string,
      mask: string,
      prefix: number,
      mac: string,
      loopback: boolean,
      scope?: number,
    ][];
    account(): [name: Uint8Array, home: Uint8Array, shell: Uint8Array];
    accountIds(): [uid: number, gid: number];
    getPriority(pid: number): number;
    setPriority(pid: number, priority: number): void;
  };
}
