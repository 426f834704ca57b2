// requires: static native crypto npm busybox cargo dpkg-deb python3 unshare
// Packaging fetches the pinned npm; everything else runs in a network namespace with no interface.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { execFileSync, spawnSync } = require('node:child_process');
const { test, createTempDirectory } = require('../harness');

const PROJECT_DIRECTORY = path.resolve(__dirname, '../../..');
const [CPU, DEBIAN_ARCHITECTURE] = process.arch === 'arm64' ? ['aarch64', 'arm64'] : ['x86_64', 'amd64'];
const ALLOW_SCRIPTS = '--dangerously-allow-all-scripts';

const outputDirectory = createTempDirectory();
fs.copyFileSync(process.execPath, `${outputDirectory}/mote-test`);
execFileSync('tools/package', [`${outputDirectory}/mote-test`, `${CPU}-unknown-linux-musl`, DEBIAN_ARCHITECTURE], {
  cwd: PROJECT_DIRECTORY,
  env: { ...process.env, DEBFULLNAME: 'Test Packager', DEBEMAIL: 'packager@test.invalid' },
});

function findPackage(extension) {
  const name = fs
    .readdirSync(outputDirectory)
    .find((entry) => /^mote-nodejs-/.test(entry) && entry.endsWith(extension));
  return path.join(outputDirectory, name);
}

/** Creates a root with only /bin/sh, the package that `extractPackage` adds, and an empty project in /project. */
function createRoot(binDirectory, extractPackage) {
  const directory = createTempDirectory({ 'project/package.json': '{}' });
  fs.mkdirSync(`${directory}/bin`);
  fs.copyFileSync(execFileSync('sh', ['-c', 'command -v busybox'], { encoding: 'utf8' }).trim(), `${directory}/bin/sh`);
  extractPackage(directory);
  return { directory, binDirectory };
}

function runInRoot({ directory, binDirectory }, command) {
  const script = `export PATH=${binDirectory}:/bin; cd /project; ${command}`;
  const options = { encoding: 'utf8', env: { PATH: process.env.PATH, HOME: '/home', npm_config_offline: 'true' } };
  return spawnSync('unshare', ['--map-root-user', '--net', `--root=${directory}`, '/bin/sh', '-c', script], options);
}

function getOutput(root, command) {
  const { status, stdout, stderr } = runInRoot(root, command);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Writes a package's tarball into `root`, and returns its path there. */
function addTarball(root, manifest, files = {}) {
  const entries = Object.entries({ ...files, 'package.json': JSON.stringify(manifest) });
  const source = createTempDirectory(Object.fromEntries(entries.map(([name, text]) => [`package/${name}`, text])));
  const archive = `/${path.basename(manifest.name)}-${manifest.version}.tgz`;
  execFileSync('tar', ['-czf', root.directory + archive, '-C', source, 'package']);
  return archive;
}

const debRoot = createRoot('/usr/bin', (directory) => execFileSync('dpkg-deb', ['-x', findPackage('.deb'), directory]));
const tarballRoot = createRoot('/opt/mote/bin', (directory) => {
  fs.mkdirSync(`${directory}/opt/mote`, { recursive: true });
  execFileSync('tar', ['-xzf', findPackage('.tar.gz'), '-C', `${directory}/opt/mote`]);
});

test('the .deb provides nodejs at the version followed, and has the files of Debian policy', () => {
  const control = execFileSync('dpkg-deb', ['--field', findPackage('.deb')], { encoding: 'utf8' });
  assert.ok(/^Provides: .*/m.exec(control)[0].includes(`nodejs (= ${process.versions.node})`), control);
  assert.match(control, /^Maintainer: Test Packager <packager@test\.invalid>$/m);
  assert.ok(/^Installed-Size: (\d+)$/m.exec(control)[1] * 1024 > fs.statSync(process.execPath).size);
  const docFiles = fs.readdirSync(`${debRoot.directory}/usr/share/doc/mote-nodejs`);
  assert.deepEqual(docFiles.sort(), ['NEWS.gz', 'changelog.gz', 'copyright']);
});

for (const [format, root, prefix] of [
  ['.deb', debRoot, '/usr/local'],
  ['tarball', tarballRoot, '/opt/mote'],
]) {
  test(`the npm of the ${format} installs an application, which runs`, () => {
    // The root has no /usr/bin/env.
    const source = `#!${root.binDirectory}/node\nconsole.log(require('answer'), process.argv[2]);`;
    const archive = addTarball(
      root,
      { name: 'app', version: '1.0.0', bin: 'app.js', dependencies: { answer: '1' }, bundleDependencies: true },
      {
        'app.js': source,
        'node_modules/answer/package.json': '{ "name": "answer", "version": "1.0.0" }',
        'node_modules/answer/index.js': 'module.exports = 6 * 7;',
      },
    );
    assert.equal(getOutput(root, 'node -v'), `${process.version}\n`);
    assert.equal(getOutput(root, `npm install -s -g ${archive} && ${prefix}/bin/app global`), '42 global\n');
    assert.equal(getOutput(root, `npm install -s ${archive} && npx app local`), '42 local\n');
  });

  test(`the npm of the ${format} does not compile a shimmed addon, and runs the other scripts`, () => {
    const postinstall = 'echo $npm_package_name >>/postinstall.log';
    const manifests = [
      ['unix-dgram', '2.0.7', undefined],
      ['i2c-bus', '5.2.3', 'node-gyp rebuild'],
      ['@serialport/bindings-cpp', '13.0.1', 'node-gyp-build'],
      ['node-pty-prebuilt-multiarch', '0.10.0', 'prebuild-install || node scripts/install.js'],
      ['no-addon', '1.0.0', 'echo install >>/postinstall.log'],
    ].map(([name, version, install]) => ({ name, version, scripts: { install, postinstall } }));
    const archives = manifests.map((manifest) => addTarball(root, manifest, { 'binding.gyp': '{}' }));
    getOutput(root, `npm install --no-save ${ALLOW_SCRIPTS} ${archives.join(' ')}`);
    assert.deepEqual(
      fs.readFileSync(`${root.directory}/postinstall.log`, 'utf8').trim().split('\n').sort(),
      ['install', ...manifests.map(({ name }) => name)].sort(),
    );
  });
}

test('compiling any other addon fails, and the message names the cause', () => {
  for (const [name, version, expectedMessage] of [
    ['other-addon', '1.0.0', /other-addon@1\.0\.0 needs a native addon.* has no shim for it/],
    ['epoll', '99.0.0', /epoll@99\.0\.0 needs a native addon.* covers only versions >=/],
  ]) {
    const archive = addTarball(debRoot, { name, version }, { 'binding.gyp': '{}' });
    const { status, stderr } = runInRoot(debRoot, `npm install --no-save ${ALLOW_SCRIPTS} ${archive}`);
    assert.equal(status, 1);
    assert.match(stderr, expectedMessage);
  }
});

test('node-gyp accepts a shimmed addon under a script-shell that the user chose', () => {
  const archive = addTarball(debRoot, { name: 'epoll', version: '4.0.2' }, { 'binding.gyp': '{}' });
  const command = `npm install --no-save --foreground-scripts --script-shell=/bin/sh ${ALLOW_SCRIPTS} ${archive} 2>&1`;
  assert.match(getOutput(debRoot, command), /node-gyp rebuild/);
});

test('a copy of npm that an application bundles gets the same script shell', () => {
  const copy = `${tarballRoot.directory}/bundled-npm`;
  fs.cpSync(`${tarballRoot.directory}/opt/mote/lib/mote/lib/node_modules/npm`, copy, { recursive: true });
  fs.rmSync(`${copy}/npmrc`);
  assert.equal(getOutput(tarballRoot, 'node /bundled-npm/bin/npm-cli.js config get script-shell'), 'mote-npm-shell\n');
});
