// Numbers of 2³¹ and above keep their sign on the way out of a binding.
const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const { Resolver } = require('node:dns/promises');
const { once } = require('node:events');
const v8 = require('node:v8');
const { test, spawnRuntimeSync } = require('../harness');

const LARGE = 2 ** 32 - 2;

test('serialized integers and array lengths', () => {
  const writer = new v8.Serializer();
  writer.writeUint32(LARGE);
  writer.writeUint64(LARGE, 2 ** 31);
  const reader = new v8.Deserializer(writer.releaseBuffer());
  assert.deepEqual([reader.readUint32(), reader.readUint64()], [LARGE, [LARGE, 2 ** 31]]);
  assert.equal(structuredClone(new Array(LARGE)).length, LARGE);
});

test("a zone's serial", async () => {
  const server = dgram.createSocket('udp4').bind(0, '127.0.0.1').unref();
  server.on('message', (query, { port }) => {
    const question = query.toString('hex', 12, query.indexOf(0, 12) + 5);
    const record = `c00c 0006 0001 00000001 0018 c00c c00c fffffffe ${'00000001'.repeat(3)} fffffffe`;
    const reply = `${query.toString('hex', 0, 2)} 8180 0001 0001 0000 0000 ${question} ${record}`;
    server.send(Buffer.from(reply.replaceAll(' ', ''), 'hex'), port, '127.0.0.1');
  });
  await once(server, 'listening');
  const resolver = new Resolver();
  resolver.setServers([`127.0.0.1:${server.address().port}`]);
  const { serial, minttl } = await resolver.resolveSoa('a.test');
  assert.deepEqual([serial, minttl], [LARGE, LARGE]);
});

test('the limit of the heap', () => {
  const { stdout } = spawnRuntimeSync(['--max-old-space-size=3000', '-p', 'v8.getHeapStatistics().heap_size_limit']);
  assert.equal(Number(stdout), 3000 * 2 ** 20);
});
