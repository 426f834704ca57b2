// The bindings of the bootstrap, the loop, `process` and the loaders.

type ModuleHandle = Native<'Module'>;

interface Bindings {
  builtins: {
    /** The wrapper function of a built-in. */
    load(id: string): Function | undefined;
    ids(): string[];
    setLoader(require: (id: string) => unknown): void;
  };

  constants: {
    os: Record<'errno' | 'signals' | 'dlopen' | 'priority', Record<string, number>> & { UV_UDP_REUSEADDR: number };
    fs: Record<string, number>;
  };

  credentials: Record<'getuid' | 'geteuid' | 'getgid' | 'getegid', () => number> &
    Record<'setuid' | 'seteuid' | 'setgid' | 'setegid', (id: number) => void> & {
      getgroups(): number[];
      setgroups(ids: number[]): void;
      initgroups(user: string | number, extraGroup: number): void;
      userId(name: string): number | undefined;
      groupId(name: string): number | undefined;
    };

  errno: {
    describe(errno: number): [code: string, description: string] | undefined;
    entries(): [errno: number, [code: string, description: string]][];
  };

  modules: {
    /** 0 for a file, 1 for a folder, -1 for nothing. */
    kindOf(path: string): number;
    findFile(base: string, extensions: string[]): string | undefined;
    realPath(path: string): string;
    readText(path: string): string;
    readIfFile(path: string): string | undefined;
    /** An empty base is the working folder. */
    resolve(base: string, request: string): string;
    dirname(path: string): string;
    moduleFolders(folder: string): string[];
    compileWrapper(source: string, filename: string): Function;
    runScript(source: string, name: string): any;
    checkScript(source: string, name: string): void;
    saveCodeCache(): void;
    /** Undefined if the cache is off or unusable. */
    getCodeCacheDirectory(): string | undefined;
    enableCodeCache(baseDirectory: string): void;
    /** Gives identifiers and string literals as source text. `imports` has pairs of a variable and its specifier. */
    scanExports(source: string): [names: string[], reexports: string[], imports: string[]];
    isBuiltApp: boolean;
    buildTools(): BuildTools;
    isTracing: boolean;
    trace(message: string): void;

    compileModule(source: string, url: string): ModuleHandle;
    /** "*" among the names stands for all of them. */
    requestsOf(
      module: ModuleHandle,
    ): [specifier: string, attributes: object | undefined, isSourcePhase: boolean, ...names: string[]][];
    setImport(module: ModuleHandle, request: number, imported: ModuleHandle): void;
    hasTopLevelAwait(module: ModuleHandle): boolean;
    isEvaluating(module: ModuleHandle): boolean;
    awaitPosition(module: ModuleHandle): [line: number, column: number] | undefined;
    /** Marks modules that export the same bindings. */
    setOrigin(module: ModuleHandle, id: number): void;
    metaOf(module: ModuleHandle): Record<string, unknown>;
    /** Every request in the graph must be set, and nothing in it evaluating. */
    link(module: ModuleHandle): void;
    evaluate(module: ModuleHandle): Promise<void>;
    namespaceOf(module: ModuleHandle): any;
    throwIfRejected(promise: Promise<unknown>): void;
  };

  process: {
    identity(): Record<'argv0' | 'execPath' | 'arch' | 'nodeVersion', string> & {
      execArgv: string[];
      arguments: string[];
      pid: number;
    };
    isWorker: boolean;
    options(): Record<string, any>;
    environmentFlags(): string[];
    versions(): { mote: string; quickjs: string; glibc?: string; hasCrypto: boolean; hasIntl: boolean };
    /** Writes all of it, waiting if need be. */
    write(fd: number, text: string | Uint8Array): void;
    isTerminal(fd: number): boolean;
    exit(code: number): never;
    abort(): never;
    /** Returns only if it failed, with a negative error number. */
    execve(path: string, args: string[], variables: string[]): number;
    cwd(): string;
    chdir(path: string): void;
    umask(mask?: number): number;
    parentPid(): number;
    /** Returns what fitted. */
    setTitle(title: string): string;
    /** Returns 0 or a negative error number. */
    kill(pid: number, signal: number): number;
    watchSignal(signal: number, callback: () => void, stopped?: Native<'SignalWatcher'>): Native<'SignalWatcher'>;
    unwatchSignal(watcher: Native<'SignalWatcher'>): void;

    environment(): Record<string, string>;
    getEnv(name: string): string | undefined;
    /** Undefined in a set-uid process. */
    secureGetenv(name: string): string | undefined;
    setEnv(name: string, value: string | undefined): void;
    /** Names and values in turn. */
    parseEnv(text: string): string[];

    uptime(): number;
    startTime(): number;
    clock(secondsAndNanoseconds: Float64Array): void;
    resourceUsage(ofThread: boolean): Record<string, number>;
    residentMemory(): number;
    constrainedMemory(): number | undefined;
    availableMemory(): number;
    heapUsage(): [heapTotal: number, heapUsed: number, external: number, arrayBuffers: number];
    heapLimit(): number;
    /** This thread's milestones and idle time; see `node/perf_hooks/utilization`. */
    timing(): number[];
    collectGarbage(): void;

    /** The number of samples in the buckets before the index `end`. */
    countBefore(counts: HistogramCounts, end: number): number;
    findByRank(counts: HistogramCounts, rank: number): number | undefined;
    /** Returns whether each count was applied in full. */
    mergeCounts(target: HistogramCounts, source: HistogramCounts, isSubtraction: boolean): boolean;
    sumMoments(counts: HistogramCounts): [count: number, mean: number, squares: number, cubes: number, fourths: number];
    compareRanks(
      first: HistogramCounts,
      second: HistogramCounts,
      firstTotal: number,
      secondTotal: number,
    ): [uStatistic: number, tieTerm: number, maxDistance: number];
    encodeHistogram(counts: HistogramCounts, range: BigUint64Array, movingAverage: number[]): Uint8Array;
    /** Undefined if `data` is invalid. Fills `counts` if it is given. */
    decodeHistogram(
      data: Uint8Array,
      counts?: HistogramCounts,
    ): [range: Uint8Array, movingAverage: number[]] | undefined;
    erfc(x: number): number;
    /** The regularized incomplete beta function. */
    betaCdf(x: number, a: number, b: number): number;
    /** `buckets` has the counts below and through each bucket, then its start and width. */
    estimateQuantiles(
      buckets: number[],
      probabilities: number[],
      callback: (error: Error | null, quantiles: number[]) => void,
    ): void;
  };

  tasks: {
    setHooks(
      runTicks: () => void,
      runImmediate: (isFirst: boolean) => boolean,
      runTimer: (now: number) => boolean,
      onRejections: (events: any[]) => void,
      onUncaught: (error: unknown) => void,
    ): void;
    requestTicks(): void;
    setImmediates(any: boolean, referenced: boolean): void;
    setTimers(next: number | undefined, hasNoDelay: boolean, referenced: boolean): void;
    /** When a timer with no delay counts as set. */
    startWithoutDelay(): number;
    /** Whole milliseconds since the start. */
    now(): number;
    /** Runs the ticks and promise jobs. */
    drain(): void;
    enqueueJob(job: () => void): void;
    /** For a callback that is put off; async hooks are told the type and the resource. */
    currentContext(type?: string, resource?: object): any;
    peekContext(): any;
    swapContext(context: unknown): any;
    setAsyncHook(hook: Function | undefined): void;
    setPromiseHook(hook: ((event: number, promise: object, parent?: object) => void) | undefined): void;
    /** While no hook is set, `capture` answers for `currentContext`, and `state.entered` follows the callbacks. */
    setTaskTracker(capture: (type: any, resource: any, context: any) => unknown, state: { entered: unknown }): void;
    /** Says whether the last pool job since the previous call settles a promise. */
    markLastRequest(isPromise: boolean): void;
    /** The binding functions of the pending pool jobs that do, or do not, settle a promise. */
    listRequests(isPromise: boolean): string[];
    enterContext(context: unknown): any;
  };
}

/** `cells` has the totals of 64 blocks, then the count of each bucket. `unit` is the width of the narrowest bucket. */
type HistogramCounts = [cells: BigInt64Array<SharedArrayBuffer>, blockSize: number, unit: number];
