// mote on a terminal, or mote -i

const options = require('internal/options');
const { print } = require('internal/stdio');

if (options.inputType !== undefined) {
  print(2, 'Cannot specify --input-type for REPL\n');
  process.exit(9);
}

function start() {
  const externalModule = internalBinding('process').secureGetenv('NODE_REPL_EXTERNAL_MODULE');
  if (externalModule) return require('internal/cjs').Module._load(externalModule, undefined, true);
  const repl = require('node/repl');
  const { env } = process;
  print(
    1,
    `Welcome to mote ${process.versions.mote}, which follows Node.js ${process.version}.\nType ".help" for more information.\n`,
  );
  Object.defineProperty(require('internal/inspect').inspect, 'replDefaults', {
    enumerable: true,
    configurable: true,
    get: () => repl.writer.options,
    set: (given) => Object.assign(repl.writer.options, given),
  });

  const server = repl.start({
    [Symbol.for('mote.repl.session')]: true,
    useGlobal: true,
    breakEvalOnSigint: true,
    allowBlockingCompletions: true,
    terminal: Number.parseInt(env.NODE_NO_READLINE, 10) ? false : undefined,
    replMode: env.NODE_REPL_MODE?.trim().toLowerCase() === 'strict' ? repl.REPL_MODE_STRICT : repl.REPL_MODE_SLOPPY,
    historySize: Number(env.NODE_REPL_HISTORY_SIZE) > 0 ? Number(env.NODE_REPL_HISTORY_SIZE) : 1000,
  });
  /** @type {any} */ (repl).repl = server;
  if (server.terminal) server.setupHistory(env.NODE_REPL_HISTORY);
  server.on('exit', () => process.exit());
  if (options.eval === undefined) return;
  require('internal/run_text').runText(options.eval, '[eval]');
  server.resetContext();
}

if (options.startsLate) require('internal/esm/main').afterPreloads(start);
else start();
