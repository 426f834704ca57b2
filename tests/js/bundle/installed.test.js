// requires: tools
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test, createTempDirectory } = require('../harness');
const { build, start, output } = require('./building');

const LIST_FILES = `for (const entry of require('fs').readdirSync(__dirname, { recursive: true, withFileTypes: true }))
  if (entry.isFile()) console.log(require('path').relative(__dirname, entry.parentPath + '/' + entry.name))`;
const listPackedFiles = (app) => output(app).trim().split('\n').sort();

test('a script in node_modules finds its dependencies and its own package', () => {
  for (const [name, dependencyDirectory] of [
    ['app', 'node_modules/@scope/dependency'],
    ['@scope/app', 'node_modules/@scope/dependency'],
    ['app', 'node_modules/app/node_modules/@scope/dependency'],
  ]) {
    const files = {
      [`node_modules/${name}/package.json`]: '{ "version": "1.0.0" }',
      [`node_modules/${name}/cli.js`]: `console.log(require('@scope/dependency'), require('${name}/package.json').version)`,
      [`${dependencyDirectory}/index.js`]: 'module.exports = "loaded"',
    };
    assert.equal(output(build(files, '--build', `node_modules/${name}/cli.js`)), 'loaded 1.0.0\n');
  }
});

test('the script that a launcher loads by a computed path is precompiled, and so is an included package', () => {
  const files = {
    'node_modules/app/bin/run.js': 'require(require("path").join(__dirname, "../dist", "cli.js"))',
    'node_modules/app/dist/cli.js': 'for (const name of ["plugin", "../dist/other"]) require(name)',
    'node_modules/app/dist/other.js': '',
    'node_modules/plugin/package.json': '{ "name": "plugin" }',
    'node_modules/plugin/index.js': '',
  };
  const app = build(files, '--build', 'node_modules/app/bin/run.js', '--include', 'node_modules/plugin');
  const { stderr } = start(app, [], { env: { MOTE_LOG: 'debug' } });
  assert.deepEqual(stderr.replaceAll('for /@app/node_modules/', '').match(/(?<=packed bytecode ).*/g), [
    'hit app/bin/run.js',
    'hit app/dist/cli.js',
    'hit plugin/index.js',
    'miss app/dist/other.js',
  ]);
});

test("a package's data files are packed, and the build counts the others", () => {
  const dataFiles = ['lib/docs/help.html', 'lib/table.mib', 'level.map', 'template'];
  const excludedFiles = ['index.d.ts', 'index.js.map', 'README.md', 'LICENSE', 'docs/a.html', 'test/a.bin', 'a.cc'];
  const files = {
    'app.js': 'require("a")',
    'node_modules/a/index.js': LIST_FILES,
    'node_modules/a/tool': '\x7fELF',
    ...Object.fromEntries([...dataFiles, ...excludedFiles].map((name) => [`node_modules/a/${name}`, name])),
  };
  const app = build(files, '--asset', 'node_modules/a/README.md');
  assert.deepEqual(listPackedFiles(app), [...dataFiles, 'README.md', 'index.js'].sort());
  assert.equal(
    app.stdout.match(/Left out of packages: (.*)\. .*--asset/)[1],
    'compiler input (1), declarations (1), documentation (2), native binaries (1), source maps (1), test data (1)',
  );
});

test("secrets in a package's directory are not packed", () => {
  const directory = createTempDirectory({
    'app.js': 'require("a")',
    'private/notes.txt': '',
    'node_modules/a/index.js': LIST_FILES,
    'node_modules/a/.npmrc': '',
    'node_modules/a/data/broker.yaml': 'mqtt:\r\n  password: hunter2\r\n',
    'node_modules/a/data/network.yaml': 'advanced:\n  network_key:\n    - 1\n',
    'node_modules/a/data/schema.yaml': 'password:\n  type: string\n# token: example\n',
    'node_modules/a/data/tls.key': '',
  });
  fs.symlinkSync('../../private', `${directory}/node_modules/a/state`);
  fs.symlinkSync('../../private/notes.txt', `${directory}/node_modules/a/notes.txt`);
  const app = build(directory);
  assert.deepEqual(listPackedFiles(app), ['data/schema.yaml', 'index.js']);
  assert.deepEqual(app.stderr.match(/(?<=Left out ).*/g), [
    'node_modules/a/data/broker.yaml: a configuration file that sets a credential',
    'node_modules/a/data/network.yaml: a configuration file that sets a credential',
    'node_modules/a/data/tls.key: a private key',
    'private/notes.txt: a file outside node_modules that a package links to',
  ]);
});

test('credentials are recognised in each common syntax, and labels and empty settings are not credentials', () => {
  const secretFiles = {
    'bom.yaml': '\ufeffpassword: hunter2',
    'quoted.yaml': '"api-key": "hunter2"',
    'flow.yaml': 'mqtt: { user: a, password: hunter2 }',
    'configuration.yaml.bak': 'password: hunter2',
    'shell.env': 'export DB_PASSWORD=hunter2',
    'env.production': 'DATABASE_URL=postgres://user:hunter2@localhost/db',
    npmrc: '//localhost/:_authToken=hunter2',
    'config.json': '{"mqtt":{"password":"hunter2"}}',
    'coordinator_backup.json': '{\n  "network_key": {\n    "key": "0103"\n  }\n}',
  };
  const publicFiles = {
    'defaults.yaml': 'password: ""\ntoken: null\nsecret: # none\nurl: mqtt://localhost:1883',
    'env.js': 'module.exports = { token: process.env.TOKEN }',
    'grammar.json': '{ "token": "keyword" }',
    'locales/en.yaml': 'login:\n  password: Password',
    'settings.schema.json': '{ "password": { "type": "string" } }',
    'required-config.json': '{ "password": "guest" }',
    'index.js': `require('./required-config.json'); ${LIST_FILES}`,
  };
  const entries = Object.entries({ ...secretFiles, ...publicFiles });
  const packageFiles = Object.fromEntries(entries.map(([name, content]) => [`node_modules/a/${name}`, content]));
  const app = build({ 'app.js': 'require("a")', ...packageFiles });
  assert.deepEqual(listPackedFiles(app), Object.keys(publicFiles).sort());
  assert.deepEqual(app.stderr.match(/(?<=Left out node_modules\/a\/)[^:]*/g).sort(), Object.keys(secretFiles).sort());
});

test("a dotfile is packed if its package's code names it, unless it may be a secret", () => {
  const app = build({
    'app.js': 'require("a")',
    'node_modules/a/index.js': `${LIST_FILES}; ['.hash', './.env', '.npmrc', '.api-token', '.settings']`,
    'node_modules/a/.api-token': '',
    'node_modules/a/.env': '',
    'node_modules/a/.npmrc': '',
    'node_modules/a/.settings': 'password=hunter2',
    'node_modules/a/.unnamed': '',
    'node_modules/a/dist/.hash': '',
  });
  assert.deepEqual(listPackedFiles(app), ['dist/.hash', 'index.js']);
});

test('content is compressed, and identical files are stored once', () => {
  const text = 'a line of text\n'.repeat(10000);
  let state = 1;
  const noise = Buffer.from(Array.from({ length: 50000 }, () => (state = (state * 48271) % 0x7fffffff) & 255));
  const app = build({
    'app.js': 'require("a")',
    'node_modules/a/index.js': `const fs = require('fs'), readHex = (name) => fs.readFileSync(__dirname + name, 'hex');
      console.log(fs.statSync(__dirname + '/text').size, readHex('/one') === readHex('/two'), readHex('/two'));
      fs.createReadStream(__dirname + '/text').pipe(process.stdout)`,
    'node_modules/a/text': text,
    'node_modules/a/one': noise,
    'node_modules/a/two': noise,
  });
  assert.equal(output(app), `${text.length} true ${noise.toString('hex')}\n${text}`);
  assert.ok(fs.statSync(app.file).size - fs.statSync(process.execPath).size < 60000);
});

test('the error for a file that is not packed names --asset', () => {
  const app = build({
    'app.js': 'require("a")',
    'node_modules/a/index.js': `for (const path of [__dirname + '/README.md', 'README.md'])
      try { require('fs').readFileSync(path) } catch (error) { console.log(error.code, /--asset/.test(error.message)) }`,
    'node_modules/a/README.md': '',
  });
  assert.equal(output(app), 'ENOENT true\nENOENT false\n');
});
