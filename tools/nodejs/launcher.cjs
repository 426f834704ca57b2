// Starts npm or npx. tools/package installs this file as npm.cjs and npx.cjs, after an interpreter line.
const path = require('node:path');

const binDirectory = path.resolve(__dirname, '../../bin');
// npm derives its default prefix from execPath, and lib/mote/bin is not on the PATH.
process.execPath = path.join(binDirectory, 'node');
// Scripts need `node` and `mote-npm-shell`.
process.env.PATH ??= '/usr/local/bin:/usr/bin:/bin';
if (!process.env.PATH.split(':').includes(binDirectory)) process.env.PATH = `${binDirectory}:${process.env.PATH}`;

require(`./lib/node_modules/npm/bin/${path.basename(__filename, '.cjs')}-cli.js`);
