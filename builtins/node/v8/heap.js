// The engine's one heap, in V8's terms.

/**
 * @param {number} heapUsed
 * @param {number} external the bytes in buffers
 * @param {number} limit
 * @param {number[]} counts the realms, then the allocated and the used bytes of the handles to native objects
 */
function describeHeap(heapUsed, external, limit, [realmCount, allocatedHandleBytes, usedHandleBytes]) {
  return {
    total_heap_size: heapUsed,
    total_heap_size_executable: 0,
    total_physical_size: heapUsed,
    total_available_size: Math.max(limit - heapUsed - external, 0),
    used_heap_size: heapUsed,
    heap_size_limit: limit,
    malloced_memory: heapUsed + external,
    peak_malloced_memory: process.resourceUsage().maxRSS * 1024,
    does_zap_garbage: 0,
    number_of_native_contexts: realmCount,
    number_of_detached_contexts: 0,
    total_global_handles_size: allocatedHandleBytes,
    used_global_handles_size: usedHandleBytes,
    external_memory: external,
  };
}

module.exports = { describeHeap };
