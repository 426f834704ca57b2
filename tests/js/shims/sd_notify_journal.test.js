// requires: hardware npm unshare
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test, createTempDirectory } = require('../harness');

/** Runs `source` in a mount namespace whose /run is a temporary directory, and returns the journal's datagrams. */
function collectEntries(source) {
  const run = createTempDirectory({ 'systemd/journal/placeholder': '' });
  const script = `const { log } = require('sd-notify');
    const entries = [];
    const socket = require('unix-dgram').createSocket('unix_dgram', (entry) => {
      if (!entry.includes('MESSAGE=last')) return entries.push(entry.toString());
      console.log(JSON.stringify(entries));
      socket.close();
    });
    socket.bind('/run/systemd/journal/socket');
    ${source};
    log.info('last');`;
  const enter = 'mount --bind "$0" /run && exec "$1" -e "$2"';
  const args = ['--map-root-user', '--mount', 'sh', '-c', enter, run, process.execPath, script];
  const { stdout, stderr } = spawnSync('unshare', args, { encoding: 'utf8' });
  assert.equal(stderr, '');
  return JSON.parse(stdout);
}

test('an entry has the message, the priority and the identifier, and an empty one is omitted', () => {
  const entries = collectEntries(`log.warn('low', 5, 'é \\n'); log.debug(' ')`);
  assert.equal(entries.length, 1);
  assert.match(entries[0], /^MESSAGE=low 5 é\nPRIORITY=4\n(?:.*\n)*SYSLOG_IDENTIFIER=[^/\n]+\n$/);
});

test('a line of the message is not read as a field', () => {
  const [entry] = collectEntries(`log.err('é\\nPRIORITY=0')`);
  assert.ok(entry.startsWith('MESSAGE\n\x0d\0\0\0\0\0\0\0é\nPRIORITY=0\nPRIORITY=3\n'), entry);
});

if ('mote' in process.versions) {
  test('an entry that exceeds the datagram size is passed as a descriptor', () => {
    assert.deepEqual(collectEntries(`log.info('x'.repeat(1_000_000))`), ['']);
  });
}
