const assert = require('node:assert/strict');
const { BlockList, SocketAddress, isIP } = require('node:net');
const { test } = require('../harness');

test('isIP', () => {
  const versions = {
    '10.0.0.1': 4,
    '010.0.0.1': 0,
    '1.2.3': 0,
    '::ffff:1.2.3.4': 6,
    'fe80::1%eth0': 6,
    '::1%': 0,
    '': 0,
  };
  for (const [text, version] of Object.entries(versions)) assert.equal(isIP(text), version, text);
});

test('a block list sees through IPv4-mapped addresses and survives JSON', () => {
  const original = new BlockList();
  original.addSubnet('10.1.2.3', 23);
  original.addRange('fd00::1', 'fd00::ff', 'ipv6');
  const list = new BlockList();
  list.fromJSON(JSON.stringify(original));
  assert.deepEqual(
    ['10.1.3.255', '10.1.4.0', 'nonsense'].map((address) => list.check(address)),
    [true, false, false],
  );
  assert.deepEqual(
    ['::ffff:a01:200', 'fd00::ff', 'fd00::100'].map((address) => list.check(address, 'ipv6')),
    [true, true, false],
  );
});

test('SocketAddress.parse', () => {
  assert.deepEqual(SocketAddress.parse('[0::1]:81').toJSON(), {
    address: '::1',
    port: 81,
    family: 'ipv6',
    flowlabel: 0,
  });
  assert.equal(SocketAddress.parse('board:81'), undefined);
});
