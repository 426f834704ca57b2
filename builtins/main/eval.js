// mote -e SOURCE

const { runText, exposeBuiltins } = require('internal/run_text');

exposeBuiltins(globalThis);
runText(require('internal/options').eval, '[eval]');
