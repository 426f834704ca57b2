// The `dns` binding.

interface Bindings {
  dns: {
    /** Both give Node's error number, or 0, and then the addresses, or the host's and the service's names. */
    lookup: Blocking<[name: string, family: number, hints: number], [number, string[]]>;
    lookupService: Blocking<[address: string, port: number], [number, string[]]>;
    /** A query with a random id, or undefined for a name that DNS cannot carry. */
    encodeQuery(name: string, type: number): Uint8Array | undefined;
    /** Undefined for what is no response to `query`. `records` is undefined if the message is malformed. */
    decodeResponse(response: Bytes, query: Bytes): { code: number; truncated: boolean; records?: any[] } | undefined;
    ADDRCONFIG: number;
    ALL: number;
    V4MAPPED: number;
  };
}
