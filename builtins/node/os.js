const { defineLazyProperties } = require('internal/lazy');

const binding = () => internalBinding('os');

const os = {
  arch: () => process.arch,
  availableParallelism: () => binding().availableParallelism(),
  cpus: () => require('internal/os').cpus(),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] ? 'LE' : 'BE'),
  freemem: () => binding().freeMemory(),
  getPriority: (pid) => require('internal/os').getPriority(pid),
  homedir: () => process.env.HOME ?? require('internal/os').account('uv_os_homedir')[1].toString(),
  hostname: () => binding().uname()[1],
  loadavg: () => binding().loadAverage(),
  networkInterfaces: () => require('internal/os').networkInterfaces(),
  platform: () => process.platform,
  release: () => binding().uname()[2],
  setPriority: (pid, priority) => require('internal/os').setPriority(pid, priority),
  tmpdir() {
    const { env } = process;
    const folder = env.TMPDIR || env.TMP || env.TEMP || '/tmp';
    return folder.length > 1 && folder.endsWith('/') ? folder.slice(0, -1) : folder;
  },
  totalmem: () => binding().totalMemory(),
  type: () => binding().uname()[0],
  userInfo: (options) => require('internal/os').userInfo(options),
  uptime: () => binding().uptime(),
  version: () => binding().uname()[3],
  machine: () => binding().uname()[4],
};

// `${os.hostname}` gives the value, as in Node.
function callForValue() {
  return this();
}
const { cpus, getPriority, loadavg, networkInterfaces, setPriority, userInfo } = os;
const structured = [cpus, getPriority, loadavg, networkInterfaces, setPriority, userInfo];
for (const name in os) if (!structured.includes(os[name])) os[name][Symbol.toPrimitive] = callForValue;

defineLazyProperties(os, 'internal/os', ['constants']);
Object.defineProperties(os, {
  EOL: { value: '\n', enumerable: true, configurable: true },
  devNull: { value: '/dev/null', enumerable: true, configurable: true },
});

module.exports = os;
