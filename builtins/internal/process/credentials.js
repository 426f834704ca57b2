// User and group ids.

const { createCodedError } = require('internal/errors');
const { validateArray, validateUint32 } = require('internal/validators');
const binding = internalBinding('credentials');

function checkId(id, name) {
  if (typeof id === 'number') validateUint32(id, name);
  else if (typeof id !== 'string') throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['number', 'string'], id);
}

function toNumber(kind, id, name) {
  checkId(id, name);
  if (typeof id === 'number') return id;
  const number = kind === 'User' ? binding.userId(id) : binding.groupId(id);
  if (number === undefined) throw createCodedError('ERR_UNKNOWN_CREDENTIAL', kind, id);
  return number;
}

/** Node leaves the call's name out of these messages. */
function change(call, ...args) {
  try {
    call(...args);
  } catch (error) {
    error.message = error.message.replace(
      /^(\w+): (.)(.*), \w+$/,
      (_, code, first, rest) => `${code}, ${first.toUpperCase()}${rest}`,
    );
    throw error;
  }
}

/** @returns {(id: string | number) => void} */
const setter = (kind, set) => (id) => change(set, toNumber(kind, id, 'id'));

/** @param {(string | number)[]} groups */
function setgroups(groups) {
  validateArray(groups, 'groups');
  change(
    binding.setgroups,
    groups.map((id, index) => toNumber('Group', id, `groups[${index}]`)),
  );
}

/**
 * @param {string | number} user
 * @param {string | number} extraGroup
 */
function initgroups(user, extraGroup) {
  checkId(user, 'user');
  change(binding.initgroups, user, toNumber('Group', extraGroup, 'extraGroup'));
}

const setters = {
  setuid: setter('User', binding.setuid),
  seteuid: setter('User', binding.seteuid),
  setgid: setter('Group', binding.setgid),
  setegid: setter('Group', binding.setegid),
  setgroups,
  initgroups,
};
if (internalBinding('process').isWorker) {
  for (const name of Object.keys(setters)) setters[name] = require('node/worker_threads/setup').disabled(name);
}

module.exports = {
  getuid: binding.getuid,
  geteuid: binding.geteuid,
  getgid: binding.getgid,
  getegid: binding.getegid,
  getgroups: () => [...new Set([...binding.getgroups(), binding.getegid()])],
  ...setters,
};
