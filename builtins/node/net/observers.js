// Where perf_hooks hooks in once it is loaded, so that sockets and dns need not load it.

/**
 * `time` starts a performance entry, and the function that it returns ends it.
 * @type {{ time?: (entryType: 'net' | 'dns' | 'http', name: string) => ((detail: object) => void) | undefined }}
 */
exports.observers = {};
