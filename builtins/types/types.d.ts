interface Bindings {
  types: {
    /** The engine's class: "Object", "Map", "Map Iterator", "Proxy", "Module", "class"…; undefined for a primitive. */
    classOf(value: unknown): string | undefined;
    /** An array's or a typed array's own keys, without the indices. */
    namedKeys(value: object, withHidden: boolean): (string | symbol)[];
    /**
     * `[target, handler]` of a proxy, `[state, result]` of a promise, or the first `limit` entries of a collection,
     * flat. An iterator gives whether it yields pairs, then the entries that it has left.
     */
    internalValues(value: object, limit?: number): any[];
    /** Where the running call to `callee` stands, unless its caller's source is not kept. */
    callerSource(callee: Function): [line: string, column: number] | undefined;
    /** Escapes a string and puts it in the kind of quotes that it does not contain. */
    quote(text: string): string;
    /** Whether a key prints without quotes. */
    isPlainKey(key: string): boolean;
    /** The terminal columns that text without escape sequences takes. */
    textWidth(text: string): number;
    /** Whether the engine stores `text` with one byte for each character. */
    isOneByte(text: string): boolean;
  };
}
