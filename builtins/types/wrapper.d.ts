// What the wrapper function gives every built-in.

/** Each binding's file adds its entry. */
interface Bindings {}

declare function internalBinding<Name extends keyof Bindings>(name: Name): Bindings[Name];
declare function require(id: string): any;
declare const process: any;
declare const primordials: any;

/** An object that owns a Rust value; only its binding can look inside. */
interface Native<Kind extends string> {
  readonly __kind: Kind;
}

/** Any buffer or view. */
type Bytes = ArrayBufferLike | ArrayBufferView;

/** Runs at once, or on the blocking pool when given a callback. */
interface Blocking<Args extends unknown[], Result> {
  (...args: Args): Result;
  (...args: [...Args, (error: Error | null, result: Result) => void]): void;
}

interface ErrorConstructor {
  captureStackTrace(target: object, below?: Function): void;
  prepareStackTrace?: (error: Error, sites: any[]) => unknown;
  stackTraceLimit: number;
}
