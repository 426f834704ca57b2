// Windows paths: the root is split off here, and the rest is the POSIX code's work with the slashes turned.

const { validateString } = require('internal/validators');
const posix = require('node/path');
const binding = internalBinding('path');

const SHARE = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)/;
const DRIVE = /^[a-z]:/i;
const RESERVED_DEVICE = /^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9\xb9\xb2\xb3]):/i;

const isSeparator = (char) => char === '\\' || char === '/';
const forward = (path) => path.replaceAll('\\', '/');
const backward = (path) => path.replaceAll('/', '\\');

/** The length of a path's root as it is written. */
function rootLength(path) {
  const device = SHARE.exec(path)?.[0].length ?? (DRIVE.test(path) ? 2 : 0);
  return isSeparator(path[device]) ? device + 1 : device;
}

/** Splits a path into its device in normal form (a drive, a share or a namespace) and what follows. */
function splitDevice(path) {
  const share = SHARE.exec(path);
  if (!share) {
    const device = DRIVE.test(path) ? path.slice(0, 2) : '';
    return { device, rest: path.slice(device.length), absolute: isSeparator(path[device.length]) };
  }
  const [whole, host, name] = share;
  if (host === '.' || host === '?') return { device: `\\\\${host}`, rest: path.slice(3), absolute: true };
  return { device: `\\\\${host}\\${name}`, rest: path.slice(whole.length), absolute: true };
}

/** Resolves the dots in what follows a device. */
function tidy(rest, absolute, keepTrailing) {
  return backward(binding.normalize(`${absolute ? '/' : './'}${forward(rest)}`, keepTrailing && rest !== ''));
}

function resolve(...paths) {
  let device = '';
  let tail = '';
  let absolute = false;
  const prepend = (path) => {
    const part = splitDevice(path);
    if (part.device && device && part.device.toLowerCase() !== device.toLowerCase()) return;
    device ||= part.device;
    if (absolute) return;
    tail = `${part.rest}\\${tail}`;
    absolute = part.absolute;
  };
  for (let i = paths.length - 1; i >= 0 && !(absolute && device); i--) {
    validateString(paths[i], `paths[${i}]`);
    if (paths[i]) prepend(paths[i]);
  }
  if (!device) prepend(process.cwd());
  else if (!absolute) {
    const cwd = process.env[`=${device}`] || process.cwd();
    const isElsewhere = cwd[2] === '\\' && cwd.slice(0, 2).toLowerCase() !== device.toLowerCase();
    prepend(isElsewhere ? `${device}\\` : cwd);
  }
  const rest = tidy(tail, absolute, false);
  return device && rest === '.' ? device : device + rest;
}

function normalize(path) {
  validateString(path, 'path');
  // A name that Windows would take for a device or a drive must stay relative.
  const reserved = RESERVED_DEVICE.exec(path)?.[0];
  if (reserved) return `.\\${reserved}${tidy(path.slice(reserved.length), false, true)}`;
  const { device, rest, absolute } = splitDevice(path);
  const namespaced = /^\\\\[.?]$/.test(device) && RESERVED_DEVICE.exec(rest.slice(1))?.[0];
  if (namespaced) return `\\\\?\\${namespaced}${tidy(rest.slice(namespaced.length + 1), true, true)}`;
  const tail = tidy(rest, absolute, true);
  if (!absolute && !device && (DRIVE.test(tail) || /:(?:[\\/]|$)/.test(path))) return `.\\${tail}`;
  return device + tail;
}

function isAbsolute(path) {
  validateString(path, 'path');
  return splitDevice(path).absolute;
}

function join(...paths) {
  for (const path of paths) validateString(path, 'path');
  const parts = paths.filter(Boolean);
  let joined = parts.join('\\');
  // Only the first part can name a share.
  if (!/^[\\/]{2}[^\\/]/.test(parts[0] ?? '')) joined = joined.replace(/^[\\/]{2,}/, '\\');
  return joined.split('\\').some((part) => RESERVED_DEVICE.test(part)) ? backward(joined) : normalize(joined);
}

function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const target = resolve(to);
  const [here, there] = [resolve(from), target].map((path) => path.split('\\').filter(Boolean));
  let shared = 0;
  while (shared < here.length && here[shared].toLowerCase() === there[shared]?.toLowerCase()) shared++;
  if (shared === 0 && here.length > 0 && there.length > 0) return target;
  return [...here.slice(shared).fill('..'), ...there.slice(shared)].join('\\');
}

function toNamespacedPath(path) {
  if (typeof path !== 'string' || path === '') return path;
  const full = resolve(path);
  if (full.length <= 2) return path;
  if (/^\\\\[^?.]/.test(full)) return `\\\\?\\UNC${full.slice(1)}`;
  return /^[a-z]:\\/i.test(full) ? `\\\\?\\${full}` : full;
}

function parse(path) {
  validateString(path, 'path');
  const root = path.slice(0, rootLength(path));
  const rest = forward(path.slice(root.length));
  const { base, ext, name } = posix.parse(`./${rest}`.replace(/^\.\/+$/, ''));
  const folder = base ? rest.lastIndexOf(base) - 1 : 0;
  return { root, dir: path.slice(0, root.length + Math.max(folder, 0)), base, ext, name };
}

function dirname(path) {
  return parse(path).dir || '.';
}

const withoutDrive = (path) => forward(DRIVE.test(path) ? path.slice(2) : path);

function basename(path, suffix) {
  if (suffix !== undefined) validateString(suffix, 'suffix');
  validateString(path, 'path');
  return path === suffix ? '' : binding.basename(withoutDrive(path), suffix && forward(suffix));
}

function extname(path) {
  validateString(path, 'path');
  return binding.extname(withoutDrive(path));
}

function matchesGlob(path, pattern) {
  validateString(path, 'path');
  return posix.matchesGlob(forward(path), pattern);
}

const win32 = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname,
  basename,
  extname,
  format: (parts) => require('node/path/format')(parts, '\\'),
  parse,
  matchesGlob,
  sep: '\\',
  delimiter: ';',
  win32: null,
  posix,
  _makeLong: toNamespacedPath,
};
win32.win32 = win32;

module.exports = win32;
