// Modules that mote does not have. They load, because packages import them without using them; using them throws.

const { createCodedError } = require('internal/errors');

function createThrowingFunctions(moduleName, names, code = 'ERR_NOT_SUPPORTED') {
  const createThrowingFunction = (name) =>
    function () {
      throw createCodedError(code, `${moduleName}.${name}`);
    };
  return Object.fromEntries(names.map((name) => [name, createThrowingFunction(name)]));
}

const FFI_FUNCTIONS = [
  ...'DynamicLibrary dlopen dlclose dlsym getCurrentEventLoop getRawPointer toString toArrayBuffer toBuffer'.split(' '),
  ...['ArrayBuffer', 'ArrayBufferView', 'Buffer', 'String'].map((type) => `export${type}`),
  ...'Int8 Uint8 Int16 Uint16 Int32 Uint32 Int64 Uint64 Float32 Float64'
    .split(' ')
    .flatMap((type) => [`get${type}`, `set${type}`]),
];

module.exports = {
  ffi: { ...createThrowingFunctions('ffi', FFI_FUNCTIONS), suffix: 'so' },
  sea: {
    ...createThrowingFunctions(
      'sea',
      ['getAsset', 'getAssetAsBlob', 'getAssetKeys', 'getRawAsset'],
      'ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION',
    ),
    isSea: () => false,
  },
  sqlite: createThrowingFunctions('sqlite', ['DatabaseSync', 'StatementSync', 'backup']),
  traceEvents: { ...createThrowingFunctions('trace_events', ['createTracing']), getEnabledCategories() {} },
  wasi: createThrowingFunctions('wasi', ['WASI']),
};
