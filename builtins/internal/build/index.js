// Writes an app and the runtime as one executable.

const fs = require('node/fs');
const path = require('node/path');
const { createCodedError } = require('internal/errors');
const { Collection } = require('internal/build/collection');
const { Image } = require('internal/build/image');
const { compile } = require('internal/build/compile');
const { readRuntime, isExecutable } = require('internal/build/runtime');
const { progress, endProgress, report } = require('internal/build/report');
const { settings, root } = internalBinding('modules').buildTools();

/** Up to this total, the reached modules are stored uncompressed: inflating them would slow a small app's start. */
const MAX_UNCOMPRESSED_MODULE_BYTES = 2 << 20;

const holds = (folder, file) => `${file}/`.startsWith(folder === '/' ? '/' : `${folder}/`);

function commonFolder(paths) {
  let folder = path.dirname(paths[0]);
  for (const other of paths) while (!holds(folder, other)) folder = path.dirname(folder);
  // A module finds its own package and its dependencies only through a directory named node_modules.
  return /^(.*)\/node_modules(?:\/|$)/.exec(folder)?.[1].replace(/^$/, '/') ?? folder;
}

function checkCommandLine() {
  const other = process.execArgv.find((word) => /^-(?!-(?:build|output|runtime|include|asset)(?:=|$))/.test(word));
  if (other !== undefined) {
    throw createCodedError('ERR_BUILD', `an app does not keep ${other}; put that in NODE_OPTIONS where the app runs`);
  }
  if (process.argv.length > 1) {
    throw createCodedError(
      'ERR_BUILD',
      `${process.argv[1]} follows no option; each path needs its own --include or --asset`,
    );
  }
}

/** The real path of the output, which need not exist. */
function findOutput(given) {
  const status = fs.statSync(given, { throwIfNoEntry: false });
  if (status?.isFile()) return fs.realpathSync(given);
  if (status !== undefined || given.endsWith('/'))
    throw createCodedError('ERR_BUILD', `--output ${given} is not a file`);
  fs.mkdirSync(path.dirname(given), { recursive: true });
  return path.join(fs.realpathSync(path.dirname(given)), path.basename(given));
}

/** The last output may be running, and must outlast a build that fails. */
function replaceFile(file, write) {
  const draft = path.join(path.dirname(file), `.mote-build-${process.pid}`);
  const fd = fs.openSync(draft, 'wx+', 0o777);
  try {
    const result = write(fd);
    fs.fsyncSync(fd);
    fs.renameSync(draft, file);
    return result;
  } finally {
    fs.closeSync(fd);
    fs.rmSync(draft, { force: true });
  }
}

/**
 * @param {InstanceType<typeof Image>} image
 * @param {InstanceType<typeof Collection>} found
 * @returns {import('internal/build/report').Packed[]}
 */
function pack(image, found) {
  const { main, files, folders, links, named, reached } = found;
  const top = commonFolder([...files.keys(), ...folders, ...found.needed]);
  const inside = (file) => path.join(root, path.relative(top, file));

  for (const folder of folders) image.addDirectory(inside(folder));
  for (const [link, target] of links) {
    if (!holds(top, link) || !holds(top, target)) continue;
    if (found.isFolder(target)) image.addDirectory(inside(target));
    else if (!files.has(target)) continue;
    image.addLink(inside(link), inside(target));
  }
  // A program may expect to be started from its script's folder, or from one above.
  for (let start = path.dirname(main); ; start = path.dirname(start)) {
    for (const [file, real] of named) {
      if (file !== start && holds(start, file)) image.addLink(`./${path.relative(start, file)}`, inside(real));
    }
    if (start === top) break;
  }

  // The kernel maps a file's pages in runs, so keeping together what is likely to load saves memory.
  const inOrder = new Set([...[...reached].sort(), ...[...files.keys()].sort()]);
  const reachedBytes = reached.values().reduce((sum, file) => sum + fs.statSync(file).size, 0);
  const packed = [...inOrder].map((file, index) => {
    progress(`packing file ${index + 1} of ${files.size}`);
    const isModule = files.get(file);
    const before = image.length;
    const { mode, size } = fs.statSync(file);
    image.checkRoom(size);
    const content = fs.readFileSync(file);
    // Most other scripts of a package are for browsers or tests, and their bytecode would double the output.
    const isReached = reached.has(file);
    const { code, error } = isReached ? compile(file, content.toString(), inside(file)) : {};
    const shouldCompress = !isReached || reachedBytes > MAX_UNCOMPRESSED_MODULE_BYTES;
    image.addFile(inside(file), content, { permissions: mode & 0o100 ? 0o755 : 0o644, shouldCompress, code });
    return { file, isModule, isBroken: error !== undefined, bytes: image.length - before };
  });
  image.finish(inside(main));
  return packed;
}

/** Does what the command line asks. */
function build() {
  checkCommandLine();
  const { script, includes, assets, runtime: runtimePath = process.execPath, output: outputPath } = settings();
  const runtime = readRuntime(runtimePath);
  const output = findOutput(outputPath);
  try {
    const found = new Collection(script, (file) => file === output && isExecutable(file));
    for (const file of includes) found.addNamed(file, false);
    for (const file of assets) found.addNamed(file, true);
    found.trace();
    if (found.files.has(output) || [runtimePath, process.execPath].some((file) => fs.realpathSync(file) === output)) {
      throw createCodedError('ERR_BUILD', `--output ${outputPath} would overwrite a file that the build reads`);
    }
    const packed = replaceFile(output, (fd) => pack(new Image(fd, runtime), found));
    report(outputPath, runtime, packed, found);
  } finally {
    endProgress();
  }
}

module.exports = { build };
