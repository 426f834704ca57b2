// The `tls` binding: rustls without I/O. Certificates are DER, and results are Buffers.

type NativeTls = Native<'tls'>;

interface TlsSettings {
  /** By their IANA numbers, most wanted first. The suites decide the protocol versions too. */
  suites: number[];
  groups: number[];
  identities: Native<'identities'> | undefined;
  protocols: Uint8Array[];
  logsKeys: boolean;

  /** For a client. */
  session?: Native<'session'>;

  /** The rest are for a server. */
  prefersOwnOrder?: boolean;
  requestsCertificate?: boolean;
  needsCertificate?: boolean;
  /** The names of the authorities whose certificates are asked for. */
  issuers?: Uint8Array[];
  /** Without them, no session can be resumed. */
  ticketKeys?: Uint8Array;
  ticketLifetime?: number;
}

interface Bindings {
  tls: {
    /** The system clock, in milliseconds, which a program's fake `Date` does not change. */
    now(): number;
    /** All of the built-in roots, or those whose subject has this DER content. */
    bundledRoots(subject?: Bytes): any[];
    /** The name of webpki's error, or undefined if a valid path leads from `leaf` to one of `roots`. */
    verifyChain(leaf: Bytes, others: Bytes[], roots: Bytes[], crls: Bytes[], isOfClient: boolean): string | undefined;
    /** Each entry is a PKCS #8 key followed by its chain. */
    identities(entries: Bytes[][]): Native<'identities'>;
    sessionNew(): Native<'session'>;
    /** How many tickets the session has been given. */
    sessionCount(session: Native<'session'>): number;

    /** Starts a client; `name` is for SNI only. */
    connect(settings: TlsSettings, name: string): NativeTls;
    /** Starts a server, which gets its settings from `accept` once it has the client's hello. */
    listen(): NativeTls;
    hello(tls: NativeTls): [name: string | undefined, protocols: any[]];
    accept(tls: NativeTls, settings: TlsSettings): void;
    /** Takes bytes from the peer, and gives the application data among them, record by record. */
    receive(tls: NativeTls, input: Bytes, length: number): any[];
    /** Encrypts, and gives all that is to be sent. */
    send(tls: NativeTls, data: Bytes, recordSize: number): any;
    /** Takes what waits to be sent. */
    output(tls: NativeTls): any;
    /** Queues the alert that ends this side's data. */
    close(tls: NativeTls): void;
    /** The bits are named in node/tls/handle.js. */
    status(tls: NativeTls): number;
    failure(tls: NativeTls): [reason: string, detail: string];
    agreed(tls: NativeTls): { suite: number; group?: number; protocol?: any; isResumed: boolean };
    peerChain(tls: NativeTls): any[];
    exportKey(tls: NativeTls, length: number, label: string, context?: Bytes): any;
    takeKeyLog(tls: NativeTls): any[];
  };
}
