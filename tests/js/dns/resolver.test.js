const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const dns = require('node:dns/promises');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('../harness');

const HOST = '127.0.0.1';
const u16 = (number) => Buffer.of(number >> 8, number);
const strings = (...texts) => Buffer.concat(texts.map((text) => Buffer.from(String.fromCharCode(text.length) + text)));
const name = (text) => strings(...text.split('.'), '');

/** The response to `query`, with `records` as the data of its answers. */
function respond(query, records, flags = 0) {
  const question = query.subarray(12, query.indexOf(0, 12) + 5);
  const header = [query.readUInt16BE(0), 0x8180 | flags, 1, records.length, 0, 0].map(u16);
  const answers = records.flatMap((data) => [
    u16(0xc00c),
    question.subarray(-4),
    u16(0),
    u16(60),
    u16(data.length),
    data,
  ]);
  return Buffer.concat([...header, question, ...answers]);
}

/** A resolver whose one server sends the datagrams that `answer` returns. */
async function resolverFor(answer, serverPort = 0) {
  const server = dgram.createSocket('udp4').bind(serverPort, HOST).unref();
  server.on('message', (query, { port }) => answer(query).forEach((reply) => void server.send(reply, port, HOST)));
  await once(server, 'listening');
  const resolver = new dns.Resolver({ timeout: 500, tries: 1 });
  resolver.setServers([`${HOST}:${server.address().port}`]);
  return resolver;
}

const answering = (...records) => resolverFor((query) => [respond(query, records)]);

test('localhost is a loopback address', async () => {
  assert.deepEqual(await dns.lookup('localhost', 4), { address: HOST, family: 4 });
  // No hosts file lists this name, so it takes the path that `localhost` takes in an empty root.
  assert.deepEqual(await dns.lookup('app.localhost', 6), { address: '::1', family: 6 });
});

test('records come in the form of their method', async () => {
  const addresses = await answering(Buffer.of(10, 0, 0, 1));
  assert.deepEqual(await addresses.resolve4('a.test', { ttl: true }), [{ address: '10.0.0.1', ttl: 60 }]);
  const services = await answering(Buffer.concat([u16(1), u16(2), u16(1883), name('broker.test')]));
  assert.deepEqual(await services.resolveSrv('_mqtt._tcp.b.test'), [
    { name: 'broker.test', port: 1883, priority: 1, weight: 2, type: 'SRV' },
  ]);
  const texts = await answering(strings('p=a=b', '=='));
  assert.deepEqual(await texts.resolveTxt('c.test'), [['p=a=b', '==']]);
  assert.deepEqual(await (await answering(name('board.test'))).reverse('10.0.0.1'), ['board.test']);
});

/** A resolver whose server answers with `[owner, type, data, recordClass, ttl]` records. */
function createResolverWithRecords(...records) {
  const answers = records.flatMap(([owner, type, data, recordClass = 1, ttl = 60]) => [
    name(owner),
    ...[type, recordClass, 0, ttl, data.length].map(u16),
    data,
  ]);
  return resolverFor((query) => {
    const response = Buffer.concat([respond(query, []), ...answers]);
    response.writeUInt16BE(records.length, 6);
    return [response];
  });
}

const [A, CNAME, MX] = [1, 5, 15];
const ADDRESS = Buffer.of(10, 0, 0, 1);

test('names in records are escaped', async () => {
  const encodedName = Buffer.from('\x0aa.\0\n\x7f\xc3\xa9";\\\x01b\0', 'latin1');
  const expected = String.raw`a\.\000\010\127\195\169\"\;\\.b`;
  const resolver = await answering(encodedName);
  for (const method of ['resolvePtr', 'resolveCname', 'resolveNs']) {
    assert.deepEqual(await resolver[method]('a.test'), [expected]);
  }
  const query = async (method, ...parts) => (await answering(Buffer.concat(parts)))[method]('a.test');
  assert.equal((await query('resolveMx', u16(1), encodedName))[0].exchange, expected);
  assert.equal((await query('resolveSrv', Buffer.alloc(6), encodedName))[0].name, expected);
  assert.equal((await query('resolveNaptr', Buffer.alloc(7), encodedName))[0].replacement, expected);
  const { nsname, hostmaster } = await query('resolveSoa', encodedName, encodedName, Buffer.alloc(20));
  assert.deepEqual([nsname, hostmaster], [expected, expected]);
});

test('escapes in a query name are decoded', async () => {
  const resolver = await resolverFor((query) => [respond(query, [query.subarray(12, 13 + query[12])])]);
  assert.deepEqual(await resolver.resolveTxt(String.raw`a\.b\065.test`), [['a.bA']]);
  assert.throws(() => resolver.resolveTxt('a\0.test'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('records of another class are skipped', async () => {
  const resolver = await createResolverWithRecords(['a.test', A, ADDRESS, 3]);
  await assert.rejects(resolver.resolve4('a.test'), { code: 'ENODATA' });
});

// Node accepts records of any owner.
if (process.versions.mote) {
  test('records of another owner are skipped', async () => {
    const resolver = await createResolverWithRecords(
      ['other.test', A, Buffer.of(6, 6, 6, 6)],
      ['B.test', A, ADDRESS],
      ['a.test', CNAME, name('b.test')],
      ['b.test', CNAME, name('a.test')],
    );
    assert.deepEqual(await resolver.resolve4('a.test'), ['10.0.0.1']);
    await assert.rejects(resolver.resolve4('c.test'), { code: 'ENODATA' });
  });
}

test('aliases are followed and limit the TTL', async () => {
  const aliases = [
    ['a.test', CNAME, name('b.test'), 1, 5],
    ['b.test', CNAME, name('c.test')],
  ];
  const resolver = await createResolverWithRecords(...aliases, ['c.test', A, ADDRESS]);
  assert.deepEqual(await resolver.resolve4('a.test', { ttl: true }), [{ address: '10.0.0.1', ttl: 5 }]);
  assert.deepEqual(await resolver.resolveCname('a.test'), ['b.test']);
  assert.deepEqual(await (await createResolverWithRecords(...aliases)).resolve6('a.test'), []);
});

test('a record with empty data is a bad response', async () => {
  const resolver = await answering(Buffer.alloc(0));
  for (const type of ['A', 'AAAA', 'CAA', 'CNAME', 'MX', 'NAPTR', 'NS', 'PTR', 'SOA', 'SRV', 'TLSA', 'TXT']) {
    await assert.rejects(resolver.resolve('a.test', type), { code: 'EBADRESP' }, type);
  }
  const mixed = await createResolverWithRecords(['a.test', A, ADDRESS], ['a.test', MX, Buffer.alloc(0)]);
  await assert.rejects(mixed.resolve4('a.test'), { code: 'EBADRESP' });
});

test('a failed reverse query is ENOTFOUND', async () => {
  for (const resolver of [await answering(), await resolverFor(() => [])]) {
    await assert.rejects(resolver.reverse('192.0.2.1'), { code: 'ENOTFOUND', syscall: 'getHostByAddr' });
  }
});

test('a response with another id or question is ignored', async () => {
  const resolver = await resolverFor((query) => {
    const [wrongId, wrongName] = [1, 13].map((at) => {
      const forged = respond(query, [Buffer.of(6, 6, 6, 6)]);
      forged[at] ^= 1;
      return forged;
    });
    return [wrongId, wrongName, respond(query, [Buffer.of(10, 0, 0, 2)])];
  });
  assert.deepEqual(await resolver.resolve4('d.test'), ['10.0.0.2']);
});

test('a truncated answer is fetched again over TCP', async () => {
  const server = net.createServer((socket) =>
    socket.once('data', (query) => {
      const response = respond(query.subarray(2), [Buffer.of(10, 0, 0, 3)]);
      socket.end(Buffer.concat([u16(response.length), response]));
    }),
  );
  // TCP chooses the port, because far more TCP than UDP ports are in use while tests run.
  await once(server.listen(0, HOST).unref(), 'listening');
  const resolver = await resolverFor((query) => [respond(query, [], 0x200)], server.address().port);
  assert.deepEqual(await resolver.resolve4('e.test'), ['10.0.0.3']);
});

test('failures carry their code', async () => {
  await assert.rejects((await answering()).resolveMx('f.test'), { message: 'queryMx ENODATA f.test' });
  await assert.rejects((await resolverFor((query) => [respond(query, [], 3)])).resolve4('g.test'), {
    code: 'ENOTFOUND',
  });
  const silent = await resolverFor(() => []);
  await assert.rejects(silent.resolve4('a..b'), { code: 'EBADNAME' });
  await assert.rejects(silent.resolve4('h.test'), { code: 'ETIMEOUT' });
  const pending = silent.resolve4('i.test');
  silent.cancel();
  await assert.rejects(pending, { code: 'ECANCELLED' });
});
