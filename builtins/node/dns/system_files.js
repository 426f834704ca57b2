// Reads /etc/resolv.conf and /etc/hosts for dns.Resolver.

const { parseIp } = internalBinding('socket');

/** The words of each line, without comments. A file that cannot be read has no lines. */
function readLines(path) {
  let text = '';
  try {
    text = require('node/fs').readFileSync(path, 'utf8');
  } catch {
    return [];
  }
  return text.split('\n').map((line) => line.split(/[#;]/, 1)[0].match(/\S+/g) ?? []);
}

/** @returns {string[]} the arguments of the `nameserver` lines */
const readNameServers = () =>
  readLines('/etc/resolv.conf').flatMap((words) => (words[0] === 'nameserver' ? words.slice(1) : []));

/**
 * The result of `dns.reverse` for an address in /etc/hosts. As in Node, lines that share an address or a name form one
 * entry, and the result omits the entry's first name.
 * @param {string} address
 * @returns {string[] | undefined} undefined if the file does not list `address`
 */
function findHostAliases(address) {
  /** @type {Map<string, Set<string>>} The names of each entry, by each of its addresses and lower-case names. */
  const entries = new Map();
  for (const [addressText, ...names] of readLines('/etc/hosts')) {
    const lineAddress = names.length > 0 && parseIp(addressText)?.[0];
    if (!lineAddress) continue;
    const keys = [lineAddress, ...names.map((name) => name.toLowerCase())];
    const entry = entries.get(keys.find((key) => entries.has(key))) ?? new Set();
    for (const name of names) entry.add(name);
    for (const key of keys) if (!entries.has(key)) entries.set(key, entry);
  }
  const entry = entries.get(parseIp(address)[0]);
  return entry && [...entry].slice(1);
}

module.exports = { readNameServers, findHostAliases };
