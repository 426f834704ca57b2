// The parts of `os` that few programs use.

const { validateInt32 } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const binding = internalBinding('os');

const { dlopen, errno, signals, priority } = internalBinding('constants').os;
const constants = { __proto__: null, UV_UDP_REUSEADDR: 4, dlopen, errno, signals: Object.freeze(signals), priority };

/** Runs a binding's call, and reports its failure in the form that `os` uses. */
function attempt(syscall, call) {
  try {
    return call();
  } catch (error) {
    throw error.errno ? createCodedError('ERR_SYSTEM_ERROR', { errno: error.errno, syscall }) : error;
  }
}

/** The current user's name, home and shell, as buffers. */
const account = (syscall) => attempt(syscall, binding.account);

/** @param {{ encoding?: string }} [options] */
function userInfo(options) {
  const wanted = options?.encoding;
  const encoding = require('node/buffer').Buffer.isEncoding(wanted) ? wanted : 'utf8';
  const decode = (bytes) => (wanted === 'buffer' ? bytes : bytes.toString(encoding));
  const [username, homedir, shell] = account('uv_os_get_passwd').map(decode);
  const [uid, gid] = binding.accountIds();
  return { __proto__: null, uid, gid, username, homedir, shell };
}

/** Empty where there is no /proc. */
function cpus() {
  return binding.cpus().map(([model, speed, [user, nice, sys, idle, , irq]]) => ({
    model,
    speed,
    times: { user, nice, sys, idle, irq },
  }));
}

/** The addresses of the interfaces that are up, by name. */
function networkInterfaces() {
  /** @type {Record<string, object[]>} */
  const interfaces = {};
  for (const [name, address, netmask, prefix, mac, internal, scopeid] of attempt(
    'uv_interface_addresses',
    binding.interfaces,
  )) {
    const family = scopeid === undefined ? 'IPv4' : 'IPv6';
    const entry = { address, netmask, family, mac, internal, cidr: `${address}/${prefix}` };
    if (!Object.hasOwn(interfaces, name)) interfaces[name] = [];
    interfaces[name].push(scopeid === undefined ? entry : { ...entry, scopeid });
  }
  return interfaces;
}

/** @param {number} [pid] */
function getPriority(pid = 0) {
  validateInt32(pid, 'pid');
  return attempt('uv_os_getpriority', () => binding.getPriority(pid));
}

/** @type {(pid: number, priority?: number) => void} */
function setPriority(pid, priority) {
  if (priority === undefined) [pid, priority] = [0, pid];
  validateInt32(pid, 'pid');
  validateInt32(priority, 'priority', -20, 19);
  attempt('uv_os_setpriority', () => binding.setPriority(pid, priority));
}

module.exports = { constants, account, userInfo, cpus, networkInterfaces, getPriority, setPriority };
