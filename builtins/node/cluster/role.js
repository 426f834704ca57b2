// Whether this process is a cluster's worker, for the modules that must not load the rest of cluster to learn it.

/** @type {any} The `cluster` module of a worker; null in any other process. */
exports.worker = null;
