const { execFileSync } = require('node:child_process');
const path = require('node:path');

// The directory of Node's own headers. Unlike node-api-headers, they have uv.h and the experimental functions.
const nodePath = execFileSync('node', ['-p', 'process.execPath'], { encoding: 'utf8' }).trim();
module.exports = path.join(nodePath, '../../include/node');
