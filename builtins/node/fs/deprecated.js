// The deprecated constructor of `Stats`.

const { deprecate } = require('internal/deprecate');

exports.Stats = deprecate(require('node/fs/stats').Stats, 'fs.Stats constructor is deprecated.', 'DEP0180');
