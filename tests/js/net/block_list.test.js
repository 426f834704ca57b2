const assert = require('node:assert/strict');
const { BlockList, SocketAddress } = require('node:net');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { IS_INSTRUMENTED, test, spawnRuntimeSync } = require('../harness');

test('rules lists addresses once, then subnets, then ranges', () => {
  const list = new BlockList();
  list.addRange('10.0.0.1', '10.0.0.9');
  list.addCIDRs(['10.1.2.3/16', 'fe80::/10']);
  list.addAddresses(['1.1.1.1', new SocketAddress({ address: '1.1.1.1' })]);
  const expected = ['Address: IPv4 1.1.1.1', 'Subnet: IPv6 fe80::/10', 'Subnet: IPv4 10.1.2.3/16'];
  assert.deepEqual(list.rules, [...expected, 'Range: IPv4 10.0.0.1-10.0.0.9']);
  assert.equal(list.size, 4);
  list.clear();
  assert.deepEqual([list.size, list.rules, list.check('1.1.1.1')], [0, [], false]);
});

test('a removal needs an exact match, and removes one rule', () => {
  const list = new BlockList();
  list.addCIDRs(['10.0.0.0/8', '10.0.0.0/8', '10.1.0.0/16']);
  list.addAddress('1.1.1.1');
  list.addRange('2.0.0.0', '2.0.0.5');
  list.removeCIDR('10.9.0.0/8');
  list.removeRange('2.0.0.0', '2.0.0.6');
  list.removeCIDR('1.1.1.1/32');
  assert.equal(list.size, 5);
  list.removeSubnet('10.0.0.0', 8);
  assert.equal(list.check('10.2.0.1'), true);
  list.removeCIDR('10.0.0.0/8');
  list.removeAddress('1.1.1.1');
  list.removeRange('2.0.0.0', '2.0.0.5');
  const results = ['10.2.0.1', '1.1.1.1', '2.0.0.1', '10.1.0.1'].map((address) => list.check(address));
  assert.deepEqual(results, [false, false, false, true]);
});

test('an invalid entry rejects the whole batch', () => {
  const list = new BlockList();
  assert.throws(() => list.addCIDRs(['1.0.0.0/8', '2.0.0.0']), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => list.addCIDRs(['2.0.0.0/33']), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => list.addAddresses(['1.0.0.0', '::1']), { code: 'ERR_INVALID_ADDRESS' });
  assert.throws(() => list.addRange('1.0.0.1', '1.0.0.0'), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.equal(list.size, 0);
});

test('PRIVATE_RANGES covers private addresses only', () => {
  const list = new BlockList();
  list.addCIDRs(BlockList.PRIVATE_RANGES);
  assert.deepEqual([list.check('172.31.0.1'), list.check('172.32.0.1')], [true, false]);
  assert.deepEqual([list.check('fd00::1', 'ipv6'), list.check('::ffff:10.0.0.1', 'ipv6')], [true, true]);
});

test('check agrees with a linear search of overlapping ranges', () => {
  const toAddress = (number) => `10.0.${number >> 8}.${number & 255}`;
  const ranges = Array.from({ length: 60 }, (_, index) => {
    const start = (index * 7919) % 2000;
    return [start, start + ((index * index) % 47)];
  });
  const list = new BlockList();
  for (const [start, end] of ranges) list.addRange(toAddress(start), toAddress(end));
  for (let number = 0; number < 2100; number++) {
    const expected = ranges.some(([start, end]) => start <= number && number <= end);
    assert.equal(list.check(toAddress(number)), expected, toAddress(number));
  }
});

test('a clone shares its rules, also with a worker', async () => {
  const list = new BlockList();
  structuredClone(list).addAddress('1.1.1.1');
  const source = `const { workerData } = require('node:worker_threads');
    if (workerData.check('1.1.1.1')) workerData.addAddress('2.2.2.2');`;
  await once(new Worker(source, { eval: true, workerData: list }), 'exit');
  assert.equal(list.check('2.2.2.2'), true);
});

test('a message keeps the rules after the sender drops the list', async () => {
  const { port1, port2 } = new MessageChannel();
  (() => {
    const list = new BlockList();
    port1.postMessage(list);
    list.addAddress('1.1.1.1');
  })();
  const [received] = await once(port2, 'message');
  port2.close();
  assert.deepEqual(received.rules, ['Address: IPv4 1.1.1.1']);
});

test('every clone sees the rules that change after it was made', async () => {
  const list = new BlockList();
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(list);
  const [received] = await once(port2, 'message');
  port2.close();
  const clones = [structuredClone(list), received, structuredClone(received)];
  const checkClones = () => clones.map((clone) => clone.check('1.1.1.1'));
  list.addSubnet('1.1.0.0', 16);
  assert.deepEqual(checkClones(), [true, true, true]);
  list.removeSubnet('1.1.0.0', 16);
  assert.deepEqual(checkClones(), [false, false, false]);
});

test('a message that is never read does not retain the rules', () => {
  const source = `function postLists(count) {
      for (let round = 0; round < count; round++) {
        const list = new net.BlockList();
        for (let index = 0; index < 1000; index++) list.addAddress('10.0.' + (index >> 8) + '.' + (index & 255));
        const { port1, port2 } = new MessageChannel();
        port1.postMessage(list);
        port2.close();
        gc();
      }
      return process.memoryUsage.rss();
    }
    const before = postLists(10);
    postLists(80) - before`;
  const growth = Number.parseInt(spawnRuntimeSync(['--expose-gc', '-p', source]).stdout, 10);
  assert.ok(IS_INSTRUMENTED || growth < 4 << 20, `rss grew by ${growth} bytes`);
});
