// For each module, live objects to call methods on, and words that get past its checks.
const fs = require('node:fs');
const { once } = require('node:events');

const HOST = '127.0.0.1';
const memory = () => new ArrayBuffer(64, { maxByteLength: 128 });
const lazily = (make) => {
  let made;
  return () => (made ??= make());
};

/** A socket that is connected to a server which echoes. */
async function connected({ createServer, connect }) {
  const server = createServer((peer) => peer.on('error', () => {}).pipe(peer)).listen(0, HOST);
  await once(server, 'listening');
  const socket = connect(server.address().port, HOST);
  await once(server, 'connection');
  server.close();
  return socket;
}

/** The objects of an HTTP request that the server has not answered yet. */
async function exchange(http) {
  const server = http.createServer().listen(0, HOST);
  await once(server, 'listening');
  const client = http.request({ host: HOST, port: server.address().port, method: 'POST', agent: false });
  client.write('a');
  const [request, response] = await once(server, 'request');
  server.close();
  return { client, request, response };
}

const listening = async (server) => (await once(server.listen(0, HOST), 'listening')) && server;

function cryptoSubjects(crypto) {
  const pairs = [['ec', { namedCurve: 'P-256' }], ['ed25519'], ['x25519'], ['rsa', { modulusLength: 512 }]];
  const keys = pairs.map((recipe) => lazily(() => crypto.generateKeyPairSync(...recipe)));
  const [key, iv] = [Buffer.alloc(32), Buffer.alloc(12)];
  const ciphers = [
    ['gcm', iv],
    ['ccm', iv],
    ['cbc', key.subarray(16)],
  ];
  return [
    () => crypto.createHash('sha256'),
    () => crypto.createHash('shake128'),
    () => crypto.createHmac('md5', key),
    () => crypto.createSign('sha256'),
    () => crypto.createVerify('sha256'),
    () => crypto.createECDH('prime256v1'),
    () => crypto.getDiffieHellman('modp2'),
    () => crypto.createDiffieHellman(crypto.getDiffieHellman('modp2').getPrime()),
    () => crypto.createSecretKey(key),
    ...keys.flatMap((pair) => [() => pair().publicKey, () => pair().privateKey]),
    ...ciphers.flatMap(([mode, start]) =>
      [crypto.createCipheriv, crypto.createDecipheriv].map(
        (create) => () => create(`aes-256-${mode}`, key, start, { authTagLength: 16 }),
      ),
    ),
  ];
}

function zlibSubjects(zlib) {
  const createEntry = () => zlib.ZipEntry.createSync('a', Buffer.alloc(100));
  const createArchive = () => Buffer.concat([...zlib.createZipArchiveSync([createEntry()])]);
  const openArchive = () => {
    fs.writeFileSync('archive.zip', createArchive());
    return zlib.ZipFile.openSync('archive.zip', { writable: true });
  };
  return [
    ...['Gzip', 'Unzip', 'BrotliCompress', 'BrotliDecompress'].map((name) => () => zlib[`create${name}`]()),
    createEntry,
    () => zlib.ZipEntry.createStream('a', new Blob(['abc']).stream()),
    () => new zlib.ZipBuffer(createArchive()),
    openArchive,
    () => openArchive().getSync('a'),
  ];
}

/** Each takes the module, and gives functions that make an object or a promise of one. */
const SUBJECTS = {
  async_hooks: (m) => [
    () => new m.AsyncLocalStorage(),
    () => new m.AsyncLocalStorage().withScope(1),
    () => new m.AsyncResource('a'),
    () => m.createHook({}),
  ],
  buffer: (m) => [() => Buffer.from(memory()), () => new m.Blob(['abc']), () => new m.File(['abc'], 'a')],
  child_process: (m) => [() => new m.ChildProcess(), () => m.spawn('/mote', ['-e', '0'])],
  crypto: cryptoSubjects,
  dgram: (m) => [
    () => m.createSocket('udp6'),
    async (socket = m.createSocket('udp4')) => (await once(socket.bind(0, HOST), 'listening')) && socket,
  ],
  diagnostics_channel: (m) => [
    () => m.channel('a'),
    () => m.tracingChannel('b'),
    () => m.boundedChannel('c'),
    () => m.channel('a').withStoreScope({}),
  ],
  dns: (m) => [() => new m.Resolver(), () => new m.promises.Resolver()],
  domain: (m) => [() => m.create()],
  events: (m) => [() => new m()],
  fs: (m) => [
    () => m.promises.open('file', 'w+'),
    () => m.opendirSync('.'),
    () => m.statSync('.', { bigint: true }),
    () => m.watch('.'),
    () => m.createReadStream('file'),
    () => m.createWriteStream('file'),
    () => new m.Utf8Stream({ dest: 'file', sync: true }),
  ],
  http: (m) => [
    () => new m.Agent(),
    () => listening(m.createServer()),
    ...['client', 'request', 'response'].map((part) => async () => (await exchange(m))[part]),
  ],
  module: (m) => [() => new m('a'), () => new m.SourceMap({ version: 3, sources: ['a'], mappings: 'AAAA;AACA' })],
  net: (m) => [
    () => new m.Socket(),
    () => connected(m),
    () => listening(m.createServer()),
    () => new m.BoundSocket({ host: HOST }),
    () => new m.BlockList(),
    () => new m.SocketAddress(),
  ],
  perf_hooks: (m) => [
    () => m.createHistogram(),
    (histogram = m.createHistogram({ halfLife: 2, figures: 1 })) => {
      for (const value of [0, 5, 7e4]) histogram.record(value);
      return m.importHistogram(histogram.export());
    },
    () => m.createSlidingWindowHistogram({ chunks: 2, recordsPerChunk: 2 }),
    () => m.monitorEventLoopDelay(),
    () => m.performance,
  ],
  readline: (m) => [
    (input = new (require('node:stream').PassThrough)()) =>
      m.createInterface({ input, output: new input.constructor().resume(), terminal: true }),
  ],
  stream: (m) => [() => m.Readable.from(['a', 'b']), () => new m.PassThrough(), () => new m.Writable({ write() {} })],
  'stream/web': (m) => [
    () => new m.ReadableStream(),
    () => new m.ReadableStream({ type: 'bytes' }).getReader({ mode: 'byob' }),
    () => new Promise((start) => new m.ReadableStream({ type: 'bytes', start })),
    () => new m.WritableStream().getWriter(),
    () => new m.TransformStream(),
  ],
  string_decoder: (m) => ['utf8', 'utf16le', 'base64'].map((name) => () => new m.StringDecoder(name)),
  timers: (m) => [() => m.setTimeout(() => {}, 1), () => m.setImmediate(() => {})],
  tls: (m) => [() => m.createSecureContext(), () => m.createServer(), () => new m.TLSSocket()],
  url: (m) => [() => new m.URL('http://u:p@a:1/b?c#d'), () => new m.URLSearchParams('a=1'), () => m.parse('a://b/c')],
  util: (m) => [
    () => new m.TextDecoder(),
    () => new m.TextDecoder('utf-16le', { fatal: true }),
    () => new m.TextEncoder(),
    () => new m.MIMEType('a/b;c=d'),
    () => m.debounce(() => {}, 1),
    () => m.throttle(() => {}, 1, 1),
  ],
  v8: (m) => [() => new m.Serializer(), () => new m.Deserializer(Buffer.from(memory()).fill(m.serialize([{ a: 1 }])))],
  vm: (m) => [() => new m.Script('this.a'), () => m.createContext()],
  worker_threads: (m) => [
    () => new m.MessageChannel().port1,
    () => new m.BroadcastChannel('a'),
    () => m.locks,
    () => m.locks.request('subject', (lock) => lock),
    () => new m.Worker('setTimeout(() => {}, 50)', { eval: true }),
  ],
  zlib: zlibSubjects,
  globals: () => [
    () => [3, 1, 2, 'a', {}],
    () => 'a€b a',
    () => /(?<a>a)|b/dg,
    () => new Date(0),
    () => new Map([[1, 2]]),
    () => new Set([1, 2]),
    () => [1, 2].values(),
    () => memory(),
    () => new Uint8Array(memory()),
    () => new Float64Array(memory(), 8, 4),
    () => new DataView(memory()),
    () => new EventTarget(),
    () => new AbortController().signal,
    () => new Headers({ a: 'b' }),
    () => new FormData(),
    () => new URLPattern('http{s}?://*.a/:b(\\d+)/*'),
    () => new QuotaExceededError('a', { quota: 1 }),
    () => new ErrorEvent('error'),
    () => new Request('http://a/', { method: 'POST', body: 'a=1' }),
    () => new Response('{}'),
    () => crypto,
    () => crypto.subtle,
    ...['Collator', 'DateTimeFormat', 'NumberFormat', 'PluralRules', 'Segmenter'].map((name) => () => new Intl[name]()),
  ],
};

const WORDS = {
  crypto:
    'sha256 md5 shake128 aes-256-gcm aes-256-cbc aes-256-ccm id-aes256-wrap chacha20 prime256v1 ec ed25519 jwk der',
  dgram: 'udp4 udp6 224.0.0.1 ff02::1 0.0.0.0',
  dns: 'localhost a.test A TXT ipv4first',
  globals: 'en en-US de UTC Asia/Tokyo numeric long word GET SHA-256 AES-GCM HMAC raw gzip (a)|b $1 NFD',
  http: 'host content-length set-cookie transfer-encoding chunked GET /a',
  net: 'ipv4 ipv6 socket 127.0.0.1:1',
  tls: 'TLSv1.2 TLSv1.3 bundled',
  url: 'a: a:/.//b blob:a file://a/c| //a ?a #a [::1] xn--a a:b@c',
  util: '%s%d%j%o%c red shift_jis A="b',
};

/** Puts back the files that the arguments name. */
function restoreFiles() {
  fs.mkdirSync('folder', { recursive: true });
  fs.writeFileSync('file', 'content');
}

module.exports = {
  subjectsOf: (name, exported) => SUBJECTS[name]?.(exported) ?? [],
  wordsOf: (name) => WORDS[name]?.split(' ') ?? [],
  restoreFiles,
};
