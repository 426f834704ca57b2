// The addon of sd-notify: the protocols of sd_notify(3) and of the journal's socket. Like the addon, it does nothing
// if systemd is not listening.

const { Buffer } = require('node/buffer');
const binding = internalBinding('udp');

const JOURNAL_SOCKET = '/run/systemd/journal/socket';
const MAX_PRIORITY = 7;

/** @type {(state: string, pid?: number) => void} Sends `state`, on behalf of the process `pid` if that is given. */
function notify(state, pid) {
  const address = process.env.NOTIFY_SOCKET;
  if (address?.[0] === '/' || address?.[0] === '@')
    binding.sendNotification(address.replace(/^@/, '\0'), state, pid | 0);
}

/** @returns {number} the watchdog's timeout in milliseconds, or 0 if this process has no watchdog */
function getWatchdogInterval() {
  const { WATCHDOG_USEC = '', WATCHDOG_PID = process.pid } = process.env;
  const microseconds = /^\d+$/.test(WATCHDOG_USEC) ? Number(WATCHDOG_USEC) : 0;
  const isEnabled = Number.isSafeInteger(microseconds) && Number(WATCHDOG_PID) === process.pid;
  return isEnabled ? Math.floor(microseconds / 1000) : 0;
}

/** @type {(name: string, value: string) => Uint8Array} */
function encodeJournalField(name, value) {
  if (!value.includes('\n')) return Buffer.from(`${name}=${value}\n`);
  // A value with a line break has its length before it, so that no line of it is read as a field.
  const field = Buffer.from(`${name}\n${'\0'.repeat(8)}${value}\n`);
  field.writeUInt32LE(Buffer.byteLength(value), name.length + 1);
  return field;
}

/** @type {(priority: number, text: string) => void} */
function printToJournal(priority, text) {
  priority |= 0;
  const message = `${text}`.trimEnd();
  if (message === '' || priority < 0 || priority > MAX_PRIORITY) return;
  const fields = [
    encodeJournalField('MESSAGE', message),
    encodeJournalField('PRIORITY', `${priority}`),
    encodeJournalField('SYSLOG_IDENTIFIER', process.argv0.slice(process.argv0.lastIndexOf('/') + 1)),
  ];
  binding.sendJournalEntry(JOURNAL_SOCKET, Buffer.concat(fields));
}

/** @returns {object} */
const createBinding = () => ({
  ready: (/** @type {number} */ pid) => notify('READY=1', pid),
  stopping: (/** @type {number} */ pid) => notify('STOPPING=1', pid),
  watchdog: () => notify('WATCHDOG=1'),
  watchdogInterval: getWatchdogInterval,
  sendState: (/** @type {string} */ state) => notify(`${state}`),
  journalPrint: printToJournal,
});

module.exports = { createBinding };
