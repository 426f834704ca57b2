/** `[output, bytes read, whether the stream has ended]`, or `[null, errno, message, code]`. */
type ZlibOutcome = [any, number, any, string?];

/** A Buffer. */
type ZipBytes = Uint8Array;
/** An operation of `node/zlib/zip/io`. */
type ZipSteps<T> = Generator<unknown, T, any>;
type ZipSource = AsyncIterable<Uint8Array> & {
  locked?: boolean;
  destroy?(): void;
  cancel?(): unknown;
  return?(): unknown;
};
type ZipEntryOptions = { comment?: string; mode?: number; modified?: Date; method?: 'deflate' | 'store' | 'zstd' };
type ZipContentOptions = { verify?: boolean; maxSize?: number };
type ZipArchiveOptions = string | { comment?: string; baseOffset?: number; followSymlinks?: boolean };
/** `[records, raw archive comment, offset of the central directory]`. */
type ZipDirectory = [ZipRecord[], string, number];

/** Each method returns its result, or a promise of it. */
interface ZipIo {
  callFs(name: string, ...args: unknown[]): unknown;
  convert(kind: string, input: Uint8Array, options: object | undefined): unknown;
  readDirectory(fd: number, length: number): unknown;
}

/** An entry of a ZIP archive. Its strings hold one byte in each character. */
interface ZipRecord {
  versionMadeBy: number;
  versionNeeded: number;
  flags: number;
  method: number;
  /** The MS-DOS date in the upper 16 bits and the time in the lower. */
  dosTime: number;
  /** Milliseconds since the epoch, or NaN if the entry has only `dosTime`. */
  time: number;
  crc32: number;
  compressedSize: number;
  size: number;
  internalAttributes: number;
  externalAttributes: number;
  /** The position of the local header. */
  offset: number;
  /** The position of the raw content in `bytes` or `handle`. */
  dataOffset: number;
  rawName: string;
  /** The name in a valid Info-ZIP Unicode Path field, or the empty string. */
  unicodePath: string;
  rawComment: string;
  /** The extra fields of each header, without the ZIP64 field. */
  centralExtra: string;
  localExtra: string;
  /** JavaScript sets one of `bytes`, `handle` and `source`. `source` is null once it is disposed. */
  bytes?: ZipBytes;
  handle?: { read(io: ZipIo, position: number, length: number): ZipSteps<ZipBytes> };
  source?: ZipSource | null;
  /** Whether `source` has yet to end. */
  isPending?: boolean;
  isStarted?: boolean;
}

interface Bindings {
  zlib: {
    /** `windowBits` picks the wrapping, as in zlib. Invalid options fail in the first step. */
    openFlate(
      compresses: boolean,
      windowBits: number,
      level: number,
      memLevel: number,
      strategy: number,
      dictionary: Bytes | undefined,
      stopsAfterFirstMember: boolean,
    ): Native<'codec'>;
    /** Concatenates `parts`, or throws if the result would exceed the memory limit. */
    join(parts: Bytes[]): Uint8Array;
    /** Missing without the Cargo feature `brotli`. `parameters` alternates keys and values; undefined if one is invalid. */
    openBrotli?(compresses: boolean, parameters: number[], dictionary?: Bytes): Native<'codec'> | undefined;
    /** Missing without the Cargo feature `zstd`. */
    openZstd?(
      compresses: boolean,
      parameters: number[],
      dictionary?: Bytes,
      pledgedSize?: number,
    ): Native<'codec'> | undefined;
    /** Stops early when the output reaches `limit` bytes. */
    run(codec: Native<'codec'>, input: Bytes, flush: number, limit: number): ZlibOutcome;
    runLater(
      codec: Native<'codec'>,
      input: Bytes,
      flush: number,
      limit: number,
      callback: (error: Error | null, outcome: ZlibOutcome) => void,
    ): void;
    adjust(codec: Native<'codec'>, level: number, strategy: number): void;
    close(codec: Native<'codec'>): void;
    crc32(data: Bytes, start: number): number;
    crc32c(data: Bytes, start: number): number;
    /** Both are missing without the Cargo feature `zip`. */
    readZipBuffer?(archive: Bytes): ZipDirectory;
    readZipFile?(fd: number, length: number): ZipDirectory;
  };
}
