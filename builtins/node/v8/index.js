// node:v8. The engine is not V8: it has one heap, and no snapshots or profiles.

const { createCodedError, throwNotSupported } = require('internal/errors');
const { validateString } = require('internal/validators');
const binding = internalBinding('process');

function getHeapStatistics() {
  const { heapUsed, external } = process.memoryUsage();
  return require('node/v8/heap').describeHeap(
    heapUsed,
    external,
    binding.heapLimit(),
    internalBinding('vm').getHeapCounts(),
  );
}

/** @param {string} content */
function isStringOneByteRepresentation(content) {
  validateString(content, 'content');
  return internalBinding('types').isOneByte(content);
}

function getHeapSpaceStatistics() {
  const { used_heap_size: used, total_available_size: available } = getHeapStatistics();
  return [
    {
      space_name: 'old_space',
      space_size: used,
      space_used_size: used,
      space_available_size: available,
      physical_space_size: used,
    },
  ];
}

function notBuilding() {
  throw createCodedError('ERR_NOT_BUILDING_SNAPSHOT');
}

module.exports = {
  getHeapStatistics,
  getHeapSpaceStatistics,
  isStringOneByteRepresentation,
  startupSnapshot: {
    isBuildingSnapshot: () => false,
    addSerializeCallback: notBuilding,
    addDeserializeCallback: notBuilding,
    setDeserializeMainFunction: notBuilding,
  },
};
require('internal/lazy').defineLazyProperties(module.exports, 'node/v8/flags', ['setFlagsFromString']);
require('internal/lazy').defineLazyProperties(module.exports, 'node/v8/serialize', [
  'Serializer',
  'Deserializer',
  'DefaultSerializer',
  'DefaultDeserializer',
  'serialize',
  'deserialize',
]);
for (const name of [
  'cachedDataVersionTag',
  'getHeapCodeStatistics',
  'getHeapSnapshot',
  'writeHeapSnapshot',
  'queryObjects',
  'takeCoverage',
  'stopCoverage',
  'setHeapSnapshotNearHeapLimit',
  'getCppHeapStatistics',
  'setHeapProfileNearHeapLimit',
  'startCpuProfile',
  'startHeapProfile',
  'GCProfiler',
]) {
  module.exports[name] = function () {
    throwNotSupported(`v8.${name}`);
  };
}
