// `module.enableCompileCache`. The code cache is on by default, so this chooses its directory.

const { validateString } = require('internal/validators');
const { dirname, resolve, enableCodeCache, getCodeCacheDirectory } = internalBinding('modules');
const { secureGetenv } = internalBinding('process');

const { FAILED, ENABLED, ALREADY_ENABLED, DISABLED } = require('node/module').constants.compileCacheStatus;
let isEnabled = false;

function getDefaultDirectory() {
  const current = getCodeCacheDirectory();
  return current === undefined ? `${require('node/os').tmpdir()}/node-compile-cache` : dirname(current);
}

/**
 * @param {string | { directory?: string }} [options]
 * @returns {{ status: number, directory?: string, message?: string }}
 */
exports.enableCompileCache = (options) => {
  const requested = typeof options === 'object' ? options && options.directory : options;
  if (requested !== undefined) validateString(requested, 'directory');
  if (secureGetenv('NODE_DISABLE_COMPILE_CACHE')) {
    return { status: DISABLED, message: 'Disabled by NODE_DISABLE_COMPILE_CACHE' };
  }
  if (!isEnabled) {
    const configured = secureGetenv('NODE_COMPILE_CACHE');
    let directory;
    try {
      directory = resolve('', configured || (requested ?? getDefaultDirectory()));
      enableCodeCache(directory);
    } catch (error) {
      return { status: FAILED, message: `Cannot create cache directory: ${error.message}` };
    }
    isEnabled = true;
    if (!configured) return { status: ENABLED, directory };
  }
  return { status: ALREADY_ENABLED, directory: getCodeCacheDirectory() };
};
