// ChildProcess, its standard streams and its IPC channel, on small system programs.
//
// The child runs only inside `runUntilBlocked`, while this process waits synchronously, and is stopped otherwise. So
// the event loop finds the same state of the pipes and of the child on every run.

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const { setImmediate: waitForImmediate } = require('node:timers/promises');
const { addGaps, argument, call, listen, listenToSome, pick } = require('../steps');
const { createStepGenerator, getStreamState } = require('../streams');

const COMMANDS = {
  cat: ['cat'],
  true: ['true'],
  missing: ['mote-missing-command'],
  directory: ['/'],
  print: ['sh', '-c', 'printf out; printf err >&2; exit 3'],
  readLine: ['sh', '-c', 'read line; printf %s "$line"'],
  closeInput: ['sh', '-c', 'exec sleep 1000 <&-'],
  closeOutput: ['sh', '-c', 'exec cat >/dev/null 2>&1'],
  echoMessages: ['sh', '-c', 'exec cat <&3 >&3'],
};
const STREAM_NAMES = ['stdin', 'stdout', 'stderr'];
const CHILD_EVENTS = ['spawn', 'exit', 'close', 'disconnect'];
const CHILD_STATE = ['connected', 'exitCode', 'signalCode', 'killed'];
const SIGNALS = [argument.undefined, argument.undefined, 'SIGKILL', 'SIGINT', 'sigusr2', 0, 15, 'SIGUNKNOWN', null];
/** The index of `exit_code` among the fields of /proc/PID/stat that follow the command name. */
const EXIT_CODE_INDEX = 49;

function generate(random) {
  const hasChannel = random.chance(0.25);
  const command = random.pick([
    ...Object.keys(COMMANDS).filter((name) => name !== 'echoMessages'),
    ...Array(hasChannel ? 12 : 4).fill(hasChannel ? 'echoMessages' : 'cat'),
  ]);
  const options = {
    command,
    stdio: [...STREAM_NAMES.map(() => (random.chance(0.85) ? 'pipe' : 'ignore')), ...(hasChannel ? ['ipc'] : [])],
    ...random.options({ signal: ['active', 'active', 'active', 'aborted'] }, 0.4),
    ...random.options({ killSignal: ['SIGINT'], serialization: ['advanced'] }),
  };
  const generators = STREAM_NAMES.map((name) =>
    createStepGenerator(random, name, { readable: name !== 'stdin', writable: name === 'stdin' }),
  );
  const messages = ['text', 7, { key: [1] }, null, argument.undefined, { cmd: 'NODE_TEST' }];
  const generateCallback = () => (random.chance(0.5) ? [argument.callback()] : []);
  const generateStep = () =>
    random.weighted([
      [4, generators[0]],
      [1, call('stdin', 'write', 'line\n')],
      [4, generators[1]],
      [1, generators[2]],
      [2, () => call('child', 'kill', random.pick(SIGNALS))],
      [0.7, () => call('child', random.pick(['ref', 'unref']))],
      [0.3, call('child', 'dispose')],
      [options.signal ? 1.5 : 0, call('child', 'abort')],
      [hasChannel ? 6 : 0, () => call('child', 'send', random.pick(messages), ...generateCallback())],
      [hasChannel ? 1.5 : 0, call('child', 'disconnectChannel')],
      [1.5, () => listen('child', random.pick([...CHILD_EVENTS, 'message']), [generateStep()])],
    ]);
  const steps = [
    ...listenToSome(random, 'child', ['error'], 0.9),
    ...listenToSome(random, 'child', [...CHILD_EVENTS, ...(hasChannel ? ['message'] : [])]),
    ...generators.flatMap((generator) => generator.generateListeners()),
    ...['stdout', 'stderr'].flatMap((name) => listenToSome(random, name, ['data'], 0.5)),
    ...addGaps(random, random.repeat(1, 10, generateStep), [
      'none',
      'none',
      'microtask',
      'tick',
      'immediate',
      'quiet',
      'quiet',
    ]),
  ];
  return { options, steps };
}

const sleepCell = new Int32Array(new SharedArrayBuffer(4));

/** Blocks until the state letter of process `pid` is in `states`, and returns it. */
function waitForState(pid, states) {
  for (;;) {
    const state = /\) (\w)/.exec(fs.readFileSync(`/proc/${pid}/stat`, 'latin1'))[1];
    if (states.includes(state)) return state;
    Atomics.wait(sleepCell, 0, 0, 0.2);
  }
}

/** Whether `child.pid` is still the child's, which holds until the runtime has collected its status. */
function isUncollected(child) {
  try {
    return Number(/\) \w (\d+)/.exec(fs.readFileSync(`/proc/${child.pid}/stat`, 'latin1'))[1]) === process.pid;
  } catch {
    return false;
  }
}

/** The `waitpid` status of a child that has exited and is uncollected, or else undefined. */
function getWaitStatus(child) {
  if (!isUncollected(child)) return undefined;
  const fields = fs.readFileSync(`/proc/${child.pid}/stat`, 'latin1').split(') ').at(-1).split(' ');
  return fields[0] === 'Z' ? Number(fields[EXIT_CODE_INDEX]) : undefined;
}

/** Lets the child run until it sleeps or exits. A stopped child keeps any signal but SIGKILL pending. */
function runUntilBlocked(child) {
  if (!isUncollected(child)) return;
  process.kill(child.pid, 'SIGCONT');
  if (waitForState(child.pid, 'SZ') === 'Z') return;
  process.kill(child.pid, 'SIGSTOP');
  waitForState(child.pid, 'TZ');
}

function setUp({ command = 'cat', signal: signalState, ...options }, { record }) {
  const controller = new AbortController();
  if (signalState === 'aborted') controller.abort();
  const [file, ...args] = COMMANDS[command];
  const child = spawn(file, args, { ...options, signal: signalState && controller.signal });
  runUntilBlocked(child);
  // A child that exits unexpectedly would otherwise show only as an EPIPE, without its signal or exit code.
  record('child', 'initial wait status', getWaitStatus(child));

  const { kill, emit } = child;
  let hasDisconnected = false;
  Object.assign(child, {
    kill(signal) {
      const result = kill.call(this, signal);
      if (signal === 'SIGKILL' && isUncollected(this)) waitForState(this.pid, 'Z');
      return result;
    },
    disconnectChannel() {
      hasDisconnected ||= this.connected;
      return this.disconnect?.();
    },
    abort: () => controller.abort(),
    dispose: () => child[Symbol.dispose](),
  });
  // Node never emits 'close' once the parent has disconnected. mote does, as the documentation says.
  child.emit = (event, ...values) => (event === 'close' && hasDisconnected) || emit.call(child, event, ...values);
  child.on('internalMessage', (message) => record('child', 'internalMessage', message));
  const streams = pick(child, STREAM_NAMES);
  return {
    targets: { child, ...streams },
    getState: () => ({
      child: { ...pick(child, CHILD_STATE), hasPid: child.pid > 0, hasChannel: Boolean(child.channel) },
      ...Object.fromEntries(STREAM_NAMES.map((name) => [name, streams[name] && getStreamState(streams[name])])),
    }),
    async waitUntilIdle() {
      await waitForImmediate();
      runUntilBlocked(child);
      await waitForImmediate();
    },
    tearDown() {
      child.on('error', () => {}).kill('SIGKILL');
      for (const stream of Object.values(streams)) stream?.on('error', () => {}).destroy();
    },
  };
}

module.exports = { generate, setUp };
