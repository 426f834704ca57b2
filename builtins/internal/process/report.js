// process.report. Packages read it to tell glibc from musl, so a report loads little and looks nothing up.

const { throwNotSupported } = require('internal/errors');
const { validateObject, validateString } = require('internal/validators');
const os = require('node/os');
const binding = internalBinding('process');

let sequence = 0;

function sharedObjects() {
  const maps = internalBinding('modules').readIfFile('/proc/self/maps') ?? '';
  return [...new Set(maps.match(/\/.*\.(?:so(?:\.\d+)*|node)$/gm))];
}

function collect(error, trigger, filename) {
  validateObject(error, 'err');
  const [message, ...stack] = `${error.stack}`.split('\n').map((line) => line.trim());
  const { glibc } = binding.versions();
  const { rss, heapTotal, heapUsed, external } = process.memoryUsage();
  const usage = process.resourceUsage();
  const now = new Date();
  return {
    header: {
      reportVersion: 5,
      event: 'JavaScript API',
      trigger,
      filename,
      dumpEventTime: now.toISOString().replace(/\.\d+/, ''),
      dumpEventTimeStamp: `${+now}`,
      processId: process.pid,
      threadId: require('node/worker_threads/self').threadId,
      cwd: process.cwd(),
      commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
      nodejsVersion: process.version,
      ...(glibc && { glibcVersionRuntime: glibc, glibcVersionCompiler: internalBinding('addon').glibcBuildVersion }),
      wordSize: process.arch.endsWith('64') ? 64 : 32,
      arch: process.arch,
      platform: process.platform,
      componentVersions: { ...process.versions },
      release: { ...process.release },
      osName: os.type(),
      osRelease: os.release(),
      osVersion: os.version(),
      osMachine: os.machine(),
      host: os.hostname(),
    },
    javascriptStack: { message, stack, errorProperties: { ...error } },
    javascriptHeap: { totalMemory: heapTotal, usedMemory: heapUsed, externalMemory: external },
    resourceUsage: {
      rss,
      maxRss: usage.maxRSS * 1024,
      userCpuSeconds: usage.userCPUTime / 1e6,
      kernelCpuSeconds: usage.systemCPUTime / 1e6,
    },
    ...(!report.excludeEnv && { environmentVariables: { ...process.env } }),
    sharedObjects: sharedObjects(),
  };
}

const here = () => new Error('JavaScript Callstack');

const report = {
  compact: false,
  directory: '',
  filename: '',
  excludeEnv: false,
  excludeNetwork: false,
  signal: 'SIGUSR2',

  /** @param {Error} [error] */
  getReport: (error = here()) => collect(error, 'GetReport', null),

  /**
   * @param {any} [file]
   * @param {Error} [error]
   * @returns {string} the file's name
   */
  writeReport(file, error = here()) {
    if (typeof file === 'object' && file !== null) [file, error] = [undefined, file];
    if (file !== undefined) validateString(file, 'file');
    const time = new Date()
      .toISOString()
      .replace(/[-:]|\..*/g, '')
      .replace('T', '.');
    const name = file || report.filename || `report.${time}.${process.pid}.0.${`${++sequence}`.padStart(3, '0')}.json`;
    const text = `${JSON.stringify(collect(error, 'API', name), null, report.compact ? 0 : 2)}\n`;
    if (name === 'stdout' || name === 'stderr') binding.write(name === 'stdout' ? 1 : 2, text);
    else require('node/fs').writeFileSync(require('node/path').resolve(report.directory, name), text);
    return name;
  },
};

for (const name of ['reportOnFatalError', 'reportOnSignal', 'reportOnUncaughtException']) {
  Object.defineProperty(report, name, {
    enumerable: true,
    get: () => false,
    set(isOn) {
      if (isOn) throwNotSupported(`process.report.${name}`);
    },
  });
}

module.exports = { report };
