// `node:cluster` is a different object in the primary and in its workers.

module.exports = require('node/cluster/role').worker ?? require('node/cluster/primary');
