/** A compiled script, bound to one realm. */
type CompiledScript = Native<'script'>;

/** Any function of a realm stands for it. */
type Realm = Function;

interface Bindings {
  vm: {
    /** Returns the new realm's global object. */
    createRealm(allowsEval: boolean, holdsJobs: boolean): any;
    /** A realm is counted for as long as its token lives. */
    createRealmToken(): Native<'realm token'>;
    getHeapCounts(): [realmCount: number, allocatedHandleBytes: number, usedHandleBytes: number];
    setSandbox(realm: Realm, sandbox: object): void;
    compile(realm: Realm, source: string, name: string, line: number, column: number, isBody: boolean): CompiledScript;
    /** For the REPL: running the script gives a promise of `{ value }`. */
    compileAwaiting(realm: Realm, source: string, name: string): CompiledScript;
    /** Whoever keeps the handle must keep the realm. */
    compileModule(realm: Realm, source: string, name: string, line: number, column: number): ModuleHandle;
    /** The bytes in each realm's objects and bytecode, the main realm first. */
    measureRealms(): number[];
    /** Has `import()` report `referrer` in place of the file name. */
    setReferrer(code: CompiledScript, referrer: string): void;
    setModuleReferrer(module: ModuleHandle, referrer: string): void;
    /** Nothing until the module has run; then the error that it or a dependency threw, if any. */
    getModuleOutcome(module: ModuleHandle): [error?: unknown] | undefined;
    copy(code: CompiledScript, realm: Realm): CompiledScript;
    save(code: CompiledScript, key: string): Uint8Array;
    load(data: Bytes, key: string, realm: Realm): CompiledScript | undefined;
    run(code: CompiledScript, realm: Realm, timeout: number | undefined, breaksOnSigint: boolean): any;
  };
  stack: {
    callSites(limit: number): any[];
    throwSite(thrown: unknown): [filename: string, line: number, column: number, length: number] | undefined;
    /** Six 32-bit numbers for each segment. */
    decodeMappings(mappings: string): Uint8Array;
  };
}
