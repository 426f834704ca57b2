// What a build says while it works, and at its end.

const fs = require('node/fs');
const path = require('node/path');
const { print } = require('internal/stdio');

/** @typedef {{ file: string, isModule: boolean, isBroken: boolean, bytes: number }} Packed */

const MOST_SHOWN = 5;
const isTerminal = internalBinding('process').isTerminal(2);
const CLEAR_LINE = '\r\x1b[K';
let nextProgress = process.uptime() + 1;
let isLineOpen = false;

/** @param {string} text shown only once the build has taken a second, and then not too often */
function progress(text) {
  if (process.uptime() < nextProgress) return;
  nextProgress = process.uptime() + (isTerminal ? 0.1 : 2);
  isLineOpen = isTerminal;
  print(2, isTerminal ? CLEAR_LINE + text : `${text}\n`);
}

/** Takes the progress off the terminal. */
function endProgress() {
  if (isLineOpen) print(2, CLEAR_LINE);
  isLineOpen = false;
}

/** @type {(file: string) => string} */
const shown = (file) => path.relative('', file) || '.';
const size = (bytes) => (bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;
const total = (files) => files.reduce((sum, { bytes }) => sum + bytes, 0);

/**
 * @param {string} output
 * @param {import('internal/build/runtime').Runtime} runtime
 * @param {Packed[]} packed
 * @param {{ packages: Set<string>, leftOut: Map<string, string>, excluded: Map<string, string>,
 *   missing: Set<string> }} found
 */
function report(output, runtime, packed, { packages, leftOut, excluded, missing }) {
  endProgress();
  for (const [file, reason] of [...leftOut].sort()) print(2, `Left out ${shown(file)}: ${reason}\n`);
  for (const request of missing) print(2, `Could not find ${request}\n`);

  const ownerOf = (file) => (file === '/' || packages.has(file) ? file : ownerOf(path.dirname(file)));
  const owners = Map.groupBy(packed, ({ file }) => ownerOf(file));
  const { own = [], assets = [] } = Object.groupBy(owners.get('/') ?? [], (file) => (file.isModule ? 'own' : 'assets'));
  owners.delete('/');
  const packageFiles = [...owners.values()].flat();
  const dataCount = packageFiles.filter((file) => !file.isModule).length;
  const packageContent = `${count(packageFiles.length - dataCount, 'module')} and ${count(dataCount, 'data file')}`;
  const categories = Map.groupBy(excluded.values(), (category) => category);
  const exclusions = Array.from(categories, ([category, files]) => `${category} (${files.length})`).sort();
  const sizes = Array.from(owners, ([folder, files]) => ({ folder, bytes: total(files) }));
  const largest = sizes.sort((one, other) => other.bytes - one.bytes).slice(0, MOST_SHOWN);
  const broken = packed.filter(({ isBroken }) => isBroken).map(({ file }) => shown(file));
  const someBroken = [...broken.slice(0, MOST_SHOWN), ...(broken.length > MOST_SHOWN ? ['...'] : [])].join(', ');

  const row = (bytes, text) => `${size(bytes).padStart(10)}  ${text}\n`;
  const lines = [
    `Built ${output} for ${runtime.processor}: ${size(fs.statSync(output).size)}\n`,
    row(runtime.bytes.length, 'the runtime'),
    row(total(own), `${count(own.length, 'module')} of the app`),
    row(total(sizes), `${packageContent} of ${count(sizes.length, 'package')}`),
    ...largest.map(({ folder, bytes }) => row(bytes, `  ${shown(folder).replace(/^.*?node_modules\//, '')}`)),
    row(total(assets), count(assets.length, 'asset')),
    exclusions.length > 0
      ? `Left out of packages: ${exclusions.join(', ')}. If the app reads one of these files, add --asset PATH\n`
      : '',
    broken.length > 0
      ? `${count(broken.length, 'module')} did not compile, and will throw if loaded: ${someBroken}\n`
      : '',
  ];
  print(1, lines.join(''));
}

module.exports = { progress, endProgress, report, shown };
