const childProcess = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

module.exports = ({ job, bytes, scratch, calledBack, MB }) => {
  /** Times `fs[method]` in its three forms; `getArguments(size)` also sets the files up. */
  function inEachForm(name, method, sizes, getArguments) {
    const forms = {
      sync: (args) => () => fs[`${method}Sync`](...args),
      callback: (args) => calledBack((done) => fs[method](...args, done)),
      promise: (args) => () => fs.promises[method](...args),
    };
    for (const [form, prepare] of Object.entries(forms)) {
      job(`fs ${name} ${form}`, { native: true, ...sizes }, (size) => prepare(getArguments(size)));
    }
  }

  function fileOf(size) {
    const file = scratch();
    fs.writeFileSync(file, bytes(size));
    return file;
  }

  function folderOf(count) {
    const folder = scratch();
    fs.mkdirSync(folder);
    for (let i = 0; i < count; i++) fs.writeFileSync(path.join(folder, `entry-${i}.txt`), '');
    return folder;
  }

  const sizes = { small: 100, large: 4 * MB, native: true };
  inEachForm('stat', 'stat', {}, () => [fileOf(1)]);
  inEachForm('readFile', 'readFile', sizes, (size) => [fileOf(size)]);
  inEachForm('readFile text', 'readFile', sizes, (size) => [fileOf(size), 'utf8']);
  inEachForm('writeFile', 'writeFile', sizes, (size) => [scratch(), bytes(size)]);
  inEachForm('writeFile accented', 'writeFile', sizes, (size) => [scratch(), 'Zürich, 東京 '.repeat(size / 16)]);
  inEachForm('readdir', 'readdir', { large: 500 }, (count) => [folderOf(count)]);
  inEachForm('readdir types', 'readdir', { large: 500 }, (count) => [folderOf(count), { withFileTypes: true }]);

  job('fs existsSync', { native: true }, () => fs.existsSync.bind(fs, fileOf(1)));
  job('fs open, read and close', { native: true }, () => {
    const [file, target] = [fileOf(64), bytes(64)];
    return () => {
      const fd = fs.openSync(file);
      fs.readSync(fd, target, 0, 64, 0);
      fs.closeSync(fd);
    };
  });
  job('fs read stream', sizes, (size) => {
    const file = fileOf(size);
    return calledBack((done) => fs.createReadStream(file).on('error', done).on('close', done).resume());
  });
  job('fs write stream', sizes, (size) => {
    const [file, chunk] = [scratch(), bytes(Math.min(size, 40000))];
    return calledBack((done) => {
      const stream = fs.createWriteStream(file).on('error', done).on('close', done);
      for (let written = 0; written < size; written += chunk.length) stream.write(chunk);
      stream.end();
    });
  });

  job('spawn sync', sizes, (size) => {
    const input = bytes(size);
    return () => childProcess.spawnSync('cat', { input, maxBuffer: 2 * size });
  });
  job('spawn callback', { native: true }, () => calledBack((done) => childProcess.execFile('true', done)));
  job('spawn stream', sizes, (size) => {
    const file = fileOf(size);
    return calledBack((done) => childProcess.spawn('cat', [file]).on('close', done).stdout.resume());
  });
};
