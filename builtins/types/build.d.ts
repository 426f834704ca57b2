interface PrecompiledModule {
  bytecode: any;
  kind: number;
  /** Of an ES module. */
  requests?: [specifier: string, ...rest: unknown[]][];
}

interface BuildTools {
  settings(): { script: string; output: string; runtime?: string; includes: string[]; assets: string[] };
  /** This executable's slot for an app, as a Buffer. */
  slot(): any;
  checksum(bytes: Uint8Array): number;
  precompile(source: string, name: string, isModule: boolean): PrecompiledModule;
  /** Where the packed files appear. */
  root: string;
}
