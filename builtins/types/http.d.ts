type HttpParser = Native<'http parser'>;

/**
 * Hears of one step of the parser, and returns whether to go on. It gets the step's bits (see node/http/reader.js),
 * - for a head: the index of the method or the status code, the target or the reason phrase, and the field lines;
 * - for a piece of the body: the offset where it starts, or else a Buffer of joined chunks as `text`;
 * - for the end of a chunked body: the trailer lines;
 * - for a fault, after which there are no more steps: its code and its reason, as `text` and `lines`;
 *
 * and then the input, the offset where the step ended, and the input's length.
 */
type HttpStepListener = (
  bits: number,
  number: number,
  text: any,
  lines: string,
  bytes: any,
  end: number,
  length: number,
) => boolean;

interface Bindings {
  http: {
    methods: string[];
    /** `kind` is 0 for requests, 1 for responses, 2 for the response to HEAD and 3 for that to CONNECT. */
    createParser(
      kind: number,
      maxHeadSize: number,
      maxFields: number,
      lenient: boolean,
      relaxedValues?: boolean,
    ): HttpParser;
    parse(parser: HttpParser, bytes: Bytes, length: number, onStep: HttpStepListener, thisArg?: unknown): void;
    /** Names and values in turn. */
    listFields(lines: string): string[];
    /** Field lines as a message's `headers`; `joinAll` is the option `joinDuplicateHeaders`. */
    foldFields(lines: string, joinAll: boolean): Record<string, any>;
    foldField(headers: object, name: string, value: unknown, joinAll: boolean): void;
    /** The name in lower case, or undefined if it may not stand in a head. */
    fieldKey(name: unknown): string | undefined;
    /** With `isRelaxed`, only NUL, CR, LF and characters above U+00FF are invalid. */
    isFieldValue(value: unknown, isRelaxed?: boolean): boolean;
    /** The index of a name, in any case, among names and values in turn; or -1. */
    findField(fields: unknown[] | null, name: string): number;
    /** The index that the name has or would get, or -1 if the name or the value may not stand in a head. */
    placeField(fields: unknown[] | null, name: unknown, value: unknown): number;
    /**
     * Sets the message's `_header`, as Latin-1, and returns its new flags. It sets nothing if the flags declare trailers
     * without chunks, or if something may not stand in a head: then it returns -1 for the first line, and for a field
     * -2 less its index.
     * @param status 0 for a request
     * @param firstLine the request line, or the reason phrase
     * @param fields names and values in turn
     */
    writeHead(
      message: object,
      status: number,
      firstLine: unknown,
      fields: unknown[] | null,
      flags: number,
      bodyLength: number | null,
      keepAliveTimeout: number | null,
      maxRequests: number | null,
    ): number;
    /** Milliseconds on a monotonic clock. */
    now(): number;

    createFrameReader(): Native<'frame reader'>;
    /**
     * The WebSocket messages that these bytes complete: an opcode, a string or an ArrayBuffer, and a close code.
     * The opcode -1 stands for a fault, with its reason and the code to close with.
     */
    readFrames(reader: Native<'frame reader'>, bytes: Bytes): [number, any, number][];
    /** A masked frame, as a Buffer. */
    writeFrame(opcode: number, payload: string | Bytes): any;
    /** Writes `length` masked bytes of `source` to `output` at `offset`. The views may overlap. */
    applyMask(source: Bytes, mask: Bytes, output: Bytes, offset: number, length: number): void;
    webSocketAccept(key: string): any;
    /** A Buffer of at most 255 bytes. */
    randomBytes(count: number): any;
  };
}
