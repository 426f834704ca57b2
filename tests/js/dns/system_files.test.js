// requires: unshare python3
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test, createTempDirectory } = require('../harness');

const ENABLE_LOOPBACK = `import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH22x', b'lo', 0x41))`;

/** Returns the result of `main` in private mount and network namespaces, with an empty resolv.conf. */
function runIsolated(hosts, main) {
  const directory = createTempDirectory({ hosts, 'resolv.conf': '' });
  const script = `for name in hosts resolv.conf; do mount --bind "$0/$name" /etc/$name; done; python3 -c "$1"; exec "$2" -e "$3"`;
  const source = `(${main})().then((result) => console.log(JSON.stringify(result)))`;
  const args = ['--map-root-user', '--mount', '--net', 'sh', '-ec', script, directory, ENABLE_LOOPBACK];
  const { stdout, stderr, status } = spawnSync('unshare', [...args, process.execPath, source], { encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

test('resolv.conf is read again when it changes, until setServers', () => {
  const results = runIsolated('', async () => {
    const dns = require('node:dns/promises');
    const { writeFileSync } = require('node:fs');
    const server = require('node:dgram').createSocket('udp4').bind(53, '127.0.0.9').unref();
    server.on('message', (query, { port, address }) => {
      const answer = Buffer.from('c00c000100010000000000040a000001', 'hex');
      const response = Buffer.concat([query.subarray(0, query.indexOf(0, 12) + 5), answer]);
      response.write('81800001000100000000', 2, 'hex');
      server.send(response, port, address);
    });
    const query = async () => [
      await dns.resolve4('broker.test').then(String, (error) => error.code),
      await dns.lookup('broker.test', 4).then(
        (result) => result.address,
        (error) => error.code,
      ),
      dns.getServers(),
    ];
    const before = await query();
    writeFileSync('/etc/resolv.conf', '# DHCP\nnameserver 127.0.0.9\nnameserver 127.0.0.9\n');
    const after = await query();
    dns.setServers(['127.0.0.9']);
    writeFileSync('/etc/resolv.conf', 'nameserver 127.0.0.8\n');
    return [before, after, await query()];
  });
  assert.deepEqual(results, [
    ['ECONNREFUSED', 'EAI_AGAIN', ['127.0.0.1']],
    ['10.0.0.1', '10.0.0.1', ['127.0.0.9']],
    ['10.0.0.1', 'EAI_AGAIN', ['127.0.0.9']],
  ]);
});

test('reverse returns the aliases in the hosts file', () => {
  const hosts = '10.0.0.7 board one # comment\r\n10.0.0.7 two\n10.0.0.8 solo\nfd00:0::7 board three\n';
  const results = runIsolated(hosts, () => {
    const reverse = (address) =>
      require('node:dns/promises')
        .reverse(address)
        .catch((error) => error.code);
    return Promise.all(['10.0.0.7', 'fd00::7', '10.0.0.8', '10.0.0.9'].map(reverse));
  });
  assert.deepEqual(results, [['one', 'two', 'three'], ['one', 'two', 'three'], [], 'ENOTFOUND']);
});
