// The `fs` and `path` bindings.

type FsPath = string | Uint8Array;
/** A path or a descriptor. */
type FsFile = FsPath | number;
/** A Buffer if the call's `raw` is set, and otherwise a string. */
type FsOutput = any;
/** The code, errno, message and path of a copy that makes no sense. */
type CopyRefusal = [string, number, string, string];

interface Bindings {
  fs: {
    open: Blocking<[path: FsPath, flags: number, mode: number], number>;
    close: Blocking<[fd: number], void>;
    fsync: Blocking<[fd: number], void>;
    fdatasync: Blocking<[fd: number], void>;
    truncate: Blocking<[file: FsFile, length: number], void>;
    /** A negative position is the descriptor's own. */
    read: Blocking<[fd: number, length: number, position: number], Uint8Array>;
    write: Blocking<[fd: number, data: string | Bytes, position: number], number>;
    writev: Blocking<[fd: number, data: Bytes[], position: number], number>;
    readInto(fd: number, bytes: Bytes, offset: number, length: number, position: number): number;
    writeFrom(fd: number, bytes: Bytes, offset: number, length: number, position: number): number;
    readFile: Blocking<[file: FsFile, flags: number, raw: boolean], FsOutput>;
    writeFile: Blocking<[file: FsFile, data: string | Bytes, flags: number, mode: number], void>;
    writeFileFrom(file: FsFile, data: Bytes, flags: number, mode: number): void;

    /** Gives a `Stats`, or with `isExact` the numbers that node/fs/stats lists. */
    stat: Blocking<[file: FsFile, follow: boolean, mustExist: boolean, isExact: boolean], any>;
    setStatsModel(model: object): void;
    toStats(numbers: number[]): any;
    statfs: Blocking<[path: FsPath], number[]>;
    access: Blocking<[path: FsPath, mode: number], void>;
    exists: Blocking<[path: FsPath], boolean>;
    /** The entry's `UV_DIRENT_*` type, if it exists. */
    typeOf: Blocking<[path: FsPath], number | undefined>;
    chmod: Blocking<[file: FsFile, mode: number], void>;
    chown: Blocking<[file: FsFile, follow: boolean, uid: number, gid: number], void>;
    utimes: Blocking<[file: FsFile, follow: boolean, accessed: number, modified: number], void>;

    rename: Blocking<[from: FsPath, to: FsPath], void>;
    link: Blocking<[from: FsPath, to: FsPath], void>;
    symlink: Blocking<[target: FsPath, path: FsPath], void>;
    readlink: Blocking<[path: FsPath, raw: boolean], FsOutput>;
    realpath: Blocking<[path: FsPath, raw: boolean], FsOutput>;
    followLinks: Blocking<[absolute: FsPath, raw: boolean], FsOutput>;
    unlink: Blocking<[path: FsPath], void>;
    rmdir: Blocking<[path: FsPath], void>;
    /** False for a directory without `recursive`. */
    remove: Blocking<[path: FsPath, recursive: boolean, force: boolean], boolean>;
    mkdir: Blocking<[path: FsPath, mode: number, recursive: boolean], string | undefined>;
    mkdtemp: Blocking<[prefix: FsPath, raw: boolean], FsOutput>;
    mkstemp: Blocking<[prefix: FsPath, raw: boolean], [path: FsOutput, fd: number]>;

    names: Blocking<[path: FsPath, recursive: boolean, raw: boolean], FsOutput[]>;
    /** For each folder: its path from the root, and its entries' names and types. */
    list: Blocking<[path: FsPath, recursive: boolean, raw: boolean], [string, FsOutput[], number[]][]>;
    opendir: Blocking<[path: FsPath], number>;
    readSome: Blocking<[fd: number, count: number, raw: boolean], [FsOutput[], number[]]>;

    copyFile: Blocking<[source: FsPath, target: FsPath, mode: number], void>;
    copyTree: Blocking<[source: FsPath, target: FsPath, switches: number, mode: number], CopyRefusal | undefined>;
    copyEntry: Blocking<
      [source: FsPath, target: FsPath, switches: number, mode: number, isRoot: boolean],
      [refusal: CopyRefusal | undefined, names: string[], finalMode: number | undefined]
    >;

    openWatches(onEvent: (id: number, mask: number, name?: Uint8Array) => void): Native<'watches'>;
    addWatch(watches: Native<'watches'>, path: FsPath): number;
    removeWatch(watches: Native<'watches'>, id: number): boolean;
    refWatches(watches: Native<'watches'>, referenced: boolean): void;
    sleep(milliseconds: number): void;
  };

  path: {
    normalize(path: string, keepTrailingSlash: boolean): string;
    /** Takes resolved paths. */
    relative(from: string, to: string): string;
    dirname(path: string): string;
    basename(path: string, suffix?: string): string;
    extname(path: string): string;
    parse(path: string): [root: string, dir: string, base: string, ext: string, name: string];
  };
}
