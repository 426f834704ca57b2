// requires: zip python3 native
const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const { ZipEntry, ZipFile } = require('node:zlib');
const { test, createTempDirectory } = require('../harness');

const WRITE_SCRIPT = `
with zipfile.ZipFile(path, 'w', zipfile.ZIP_DEFLATED) as archive:
    archive.writestr('é', 'python ' * 9)
    with archive.open('zip64', 'w', force_zip64=True) as entry: entry.write(b'large')`;
const READ_SCRIPT = `
archive = zipfile.ZipFile(path)
print(json.dumps([[entry.filename, archive.read(entry).decode()] for entry in archive.infolist()]))`;

test("an archive of Python's zipfile is read and updated, and Python reads the result", async () => {
  const path = `${createTempDirectory()}/a.zip`;
  const runPython = (script) =>
    execFileSync('python3', ['-c', `import json, sys, zipfile; path = sys.argv[1]${script}`, path]);
  runPython(WRITE_SCRIPT);
  await using file = await ZipFile.open(path, { writable: true });
  assert.equal(`${file.getSync('zip64').contentSync()}`, 'large');
  await file.addEntry(ZipEntry.createStream('ü', new Blob(['streamed']).stream()));
  assert.deepEqual(JSON.parse(runPython(READ_SCRIPT)), [
    ['é', 'python '.repeat(9)],
    ['zip64', 'large'],
    ['ü', 'streamed'],
  ]);
});
