// The `buffer` binding. A `codec` is an index from node/buffer/codecs.js. Ranges are clamped to the bytes that exist.

interface Bindings {
  buffer: {
    decode(bytes: Bytes, codec: number, start?: number, end?: number): string;
    /** Returns a Buffer that has its ArrayBuffer to itself. */
    encode(text: string, codec: number): any;
    /** Writes whole characters while they fit, and returns the number of bytes. */
    write(bytes: Bytes, text: string, codec: number, start: number, end: number): number;
    /** Writes UTF-8, and returns the code units read and the bytes written. */
    encodeInto(text: string, bytes: Bytes): [number, number];
    utf8Length(text: string): number;
    /** The web's `atob`: -1 for a stray character, -2 for an impossible length. */
    atob(text: string): string | number;
    isUtf8(bytes: Bytes): boolean;
    isAscii(bytes: Bytes): boolean;
    isLatin1(text: string): boolean;
    /** The length of the string that the UTF-8 in `bytes` decodes to. */
    countUtf16Units(bytes: Bytes): number;
    /** The index of the first byte whose address is a multiple of `alignment`, a power of two. */
    getAlignmentOffset(bytes: Bytes, alignment: number): number;
    compare(a: Bytes, b: Bytes): number;
    equals(a: Bytes, b: Bytes): boolean;
    copy(source: Bytes, start: number, end: number, target: Bytes, at: number): number;
    /** Repeats the first `size` bytes of `bytes[start..end)` over the rest. */
    repeat(bytes: Bytes, start: number, end: number, size: number): void;
    /** Finds the nearest match that starts at `from`, or beyond it, on a multiple of `step`. */
    search(bytes: Bytes, needle: Bytes | string, from: number, forward: boolean, step: number): number;
    searchByte(bytes: Bytes, byte: number, from: number, forward: boolean): number;
    swap(bytes: Bytes, size: number): void;
    /** `format` is described in node/buffer/numbers.js. Both return undefined for any wrong argument. */
    readNumber(bytes: unknown, offset: unknown, format: number): number | undefined;
    writeNumber(bytes: unknown, value: number, offset: unknown, format: number): number | undefined;
  };
}
