// Prints the error that ends the process.

const { write } = internalBinding('process');

/** `[file, line, column, length]` of the innermost frame in the program's own files. */
function placeInStack(error) {
  const frames = /^ +at (?:async )?(?:.*? \()?((?:\/|file:|\[).*):(\d+):(\d+)\)?$/m;
  const [, file, line, column] = frames.exec(error?.stack) ?? [];
  return file === undefined ? undefined : [file, Number(line), Number(column), 1];
}

function sourceOf(file) {
  if (file === '[eval]' || file.endsWith('/[eval1]')) return process._eval;
  const path = file.startsWith('file:') ? require('node/url/file').fileURLToPath(file) : file;
  return path[0] === '/'
    ? internalBinding('modules')
        .readIfFile(path)
        ?.replace(/^\ufeff/, '')
    : undefined;
}

function sourceLine(error, site) {
  const { excerpt, isMarked } = require('internal/source_line');
  if (isMarked(error)) return '';
  const isOwn = site !== undefined && !site[0].startsWith('node:');
  const mapped = isOwn ? require('bootstrap/loader').ifLoaded('internal/source_maps')?.originalSite(site) : undefined;
  const [file, line, column, length, content] = mapped ?? (isOwn ? site : placeInStack(error)) ?? [];
  const source = file === undefined ? undefined : (content ?? sourceOf(file));
  return source === undefined ? '' : excerpt(`${file}:${line}`, source, line, column, length);
}

function describe(error) {
  try {
    require('bootstrap/loader').ifLoaded('node/events/error_handling')?.noteWhereEmitted(error);
    return typeof error === 'string' ? error : require('internal/inspect').inspect(error, { depth: 5 });
  } catch {
    return (
      [() => error, () => error.stack].map(textOf).filter(Boolean).join('\n') || '[an object that cannot be shown]'
    );
  }
}

/** What is thrown may throw again when it is read. */
function textOf(read) {
  try {
    return `${read() ?? ''}`;
  } catch {
    return '';
  }
}

/**
 * @param {unknown} error
 * @param {unknown} [site] where it was thrown, as `throwSite` gave it
 */
function print(error, site) {
  let line = '';
  try {
    line = sourceLine(error, site);
  } catch {
    // The error itself matters more.
  }
  try {
    const isError = error instanceof Error || textOf(() => /** @type {any} */ (error).stack) !== '';
    const heading = line === '' ? '' : isError ? `${line}\n` : `\n${line}`;
    write(2, `${heading}${describe(error)}\n\nNode.js ${process.version}\n`);
  } catch {
    // There is nowhere left to say so.
  }
}

module.exports = { print };
