// Makes a Blob from a file. The Blob holds a copy of the file's current content.

const { validateObject, validateString } = require('internal/validators');
const { SYNC } = require('node/fs/arguments');
const { readFile } = require('node/fs/read_write_file');
const { stat } = require('node/fs/stats');
const { Blob } = require('web/blob');

/** Throws for invalid arguments or a missing file, and returns a function from the content to the Blob. */
function prepareBlob(path, options = {}) {
  validateObject(options, 'options');
  const type = options.type || '';
  validateString(type, 'options.type');
  stat(SYNC, path);
  return (content) => new Blob([content], { type });
}

/** @type {(path: FsPath | { href: string }, options?: { type?: string }) => Promise<InstanceType<typeof Blob>>} */
function openAsBlob(path, options) {
  const createBlob = prepareBlob(path, options);
  return require('node/fs/promises').readFile(path).then(createBlob);
}

/** @type {(path: FsPath | { href: string }, options?: { type?: string }) => InstanceType<typeof Blob>} */
const openAsBlobSync = (path, options) => prepareBlob(path, options)(readFile(SYNC, path));

module.exports = { openAsBlob, openAsBlobSync };
