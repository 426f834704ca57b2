// What `require('node:timers')` returns. Fake timers replace its members, which must not stop the built-ins' own timers.

module.exports = { ...require('node/timers') };
require('internal/lazy').defineLazyProperty(module.exports, 'promises', () => require('node/timers/promises'));
