// The processor time and memory that the process uses.

const { createCodedErrorAs } = require('internal/errors');
const { validateNumber, validateObject } = require('internal/validators');
const binding = internalBinding('process');

/** @typedef {{ user: number, system: number }} CpuUsage microseconds */

function processorTime(ofThread, since) {
  if (since) {
    validateObject(since, 'prevValue');
    for (const field of ['user', 'system']) {
      const value = since[field];
      validateNumber(value, `prevValue.${field}`);
      if (value >= 0 && value <= Number.MAX_SAFE_INTEGER) continue;
      throw createCodedErrorAs(RangeError, 'ERR_INVALID_ARG_VALUE', `prevValue.${field}`, value);
    }
  }
  const { userCPUTime, systemCPUTime } = binding.resourceUsage(ofThread);
  return { user: userCPUTime - (since?.user ?? 0), system: systemCPUTime - (since?.system ?? 0) };
}

function memoryUsage() {
  const { 0: heapTotal, 1: heapUsed, 2: external, 3: arrayBuffers } = binding.heapUsage();
  return { rss: binding.residentMemory(), heapTotal, heapUsed, external, arrayBuffers };
}
memoryUsage.rss = binding.residentMemory;

module.exports = {
  /** @type {(since?: CpuUsage) => CpuUsage} */
  cpuUsage: (since) => processorTime(false, since),
  /** @type {(since?: CpuUsage) => CpuUsage} */
  threadCpuUsage: (since) => processorTime(true, since),
  resourceUsage: () => binding.resourceUsage(false),
  memoryUsage,
  constrainedMemory: () => binding.constrainedMemory() ?? 0,
  availableMemory: binding.availableMemory,
};
