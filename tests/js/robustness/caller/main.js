// Calls every function of the named modules with awkward arguments. It names each on descriptor 3 before it starts,
// and ends with "done". It runs only inside ../confine.
const fs = require('node:fs');
const { Random, scaled } = require('../random');
const { restoreFiles, subjectsOf, wordsOf } = require('./subjects');
const { Scene, quietly, shut } = require('./values');

if (process.pid !== 1 || process.cwd() !== '/scratch') throw new Error('This must run confined.');

const CALLS = scaled(8);
const ONLY = new RegExp(process.env.MOTE_CALL ?? '');
const TURNS_TO_MAKE = 200;

/** These end or block the process on purpose, or take over what the caller itself runs on. */
const LEFT_ALONE =
  /^process\.(abort|exit|reallyExit|kill|_kill|execve|_fatalException|chdir|setUncaughtExceptionCaptureCallback)$|Atomics\.wait$|^module\.(register|registerHooks|runMain)$/;
/** With a huge number, these would do the huge job that it asks for. */
const COSTLY = /pbkdf2|scrypt|argon2|Prime|generateKey|DiffieHellman|deriveBits|deriveKey|Array\.from|\.Array$/;

const { exit } = process;
const { writeSync } = fs;
const later = setImmediate;
const note = (line) => writeSync(3, `${line}\n`);
const turn = () => new Promise((resolve) => later(resolve));
const isObject = (value) => Object(value) === value;

/** The functions, accessors and classes that `owner` leads to. */
function* functionsOf(name, owner, seen, depth = 0) {
  for (const key of Reflect.ownKeys(owner)) {
    const path = `${name}.${String(key)}`;
    if (['constructor', '__proto__', 'caller', 'arguments', 'env', 'mainModule', '_cache'].includes(key)) continue;
    const { get, set } = Object.getOwnPropertyDescriptor(owner, key);
    const isOfInstances = name.endsWith('.prototype');
    const value = quietly(() => owner[key]);
    for (const body of isOfInstances ? [get, set, value] : [value]) {
      if (!isObject(body) || seen.has(body)) continue;
      seen.add(body);
      if (typeof body === 'function') yield { path, body, owner: isOfInstances ? undefined : owner };
      if (depth < 3 && !isOfInstances && typeof key === 'string') yield* functionsOf(path, body, seen, depth + 1);
    }
  }
}

/** The methods and accessors of `subject`, its inherited ones too. */
function methodsOf(subject) {
  const found = new Map();
  for (let from = Object(subject); from && from !== Object.prototype; from = Object.getPrototypeOf(from)) {
    for (const key of Reflect.ownKeys(from)) {
      const { value, get, set } = Object.getOwnPropertyDescriptor(from, key);
      for (const body of [value, get, set]) {
        if (typeof body === 'function' && key !== 'constructor') found.set(body, String(key));
      }
    }
  }
  return found;
}

/** Makes one call, and returns a summary of how it went. */
function call({ path, body }, subject, seeds, context, constructs) {
  const invoke = () => (constructs ? Reflect.construct(body, args) : Reflect.apply(body, subject, args));
  const scene = new Scene({ ...context, subject, isCostly: COSTLY.test(path), again: invoke });
  const args = seeds.map((seed) => quietly(() => scene.value(seed)));
  // The standard descriptors stay open, or their numbers would come to mean something else. Reading one waits.
  if (/^fs\..*(close|read|Stream)/.test(path) && [0, 1, 2].includes(args[0])) return 'skipped';
  if (process.env.MOTE_CALL) quietly(() => note(`  ${require('node:util').inspect(args).slice(0, 600)}`));
  try {
    const result = invoke();
    if (result !== subject) context.results.push(result);
    return typeof result;
  } catch (error) {
    return quietly(() => error.message.slice(0, 24));
  }
}

/** Arguments that gave a new outcome are kept and varied, which leads past one check after another. */
async function exercise(target, makeSubject, context) {
  if (LEFT_ALONE.test(target.path) || !ONLY.test(target.path)) return;
  note(target.path);
  const random = new Random(target.path);
  const [kept, outcomes] = [[[]], new Set()];
  const isClass = /\.[A-Z]\w*$/.test(target.path);
  let subject;
  for (let count = 0; count < CALLS; count++) {
    if (count === 0 || random.oneIn(8)) context.results.push((subject = await makeSubject(random)));
    const seeds = [...(random.oneIn(2) ? kept.at(-1) : random.pick(kept))];
    do seeds[random.below(Math.min(seeds.length + 1, 6))] = random.below(2 ** 31);
    while (random.oneIn(2));
    const outcome = quietly(() => call(target, subject, seeds, context, isClass && !random.oneIn(4)));
    if (!outcomes.has(outcome) || random.oneIn(6)) kept.push(seeds);
    outcomes.add(outcome);
    if (random.oneIn(8)) await turn();
  }
  await turn();
  for (const result of context.results.splice(0)) {
    if (result === target.owner) continue;
    shut(result);
    quietly(() => typeof result === 'number' && /^fs\.open/.test(target.path) && fs.closeSync(result));
  }
}

/** What `make` gives, unless that fails or stalls because of earlier calls. */
async function settled(make) {
  let made = quietly(make);
  if (!(made instanceof Promise)) return made;
  const promise = made;
  made = null;
  promise.then(
    (value) => (made = value),
    () => (made = undefined),
  );
  for (let turns = 0; made === null && turns < TURNS_TO_MAKE; turns++) await new Promise((done) => setTimeout(done, 1));
  return made;
}

function load(name) {
  if (name !== 'globals') return quietly(() => require(name)) ?? {};
  const names = Object.getOwnPropertyNames(globalThis).filter(
    (key) => !/^(global|process$|console$|Buffer$)/.test(key),
  );
  return Object.fromEntries(names.map((key) => [key, quietly(() => globalThis[key])]));
}

async function callModule(name, seen) {
  const exported = load(name);
  const makers = subjectsOf(name, exported);
  const things = makers.filter((make) => make.constructor === Function);
  const context = { words: wordsOf(name), things, results: [] };
  const targets = [...functionsOf(name, exported, seen)];
  if (typeof exported === 'function') targets.push({ path: name, body: exported });

  for (const [index, make] of makers.entries()) {
    const sample = await settled(make);
    for (const [body, key] of methodsOf(sample ?? {})) {
      quietly(restoreFiles);
      // What every emitter and stream inherits is left to their own modules, apart from what ends one.
      const isInherited = !['events', 'stream'].includes(name) && SHARED.has(body) && !STREAM_VERBS.test(key);
      if (!isInherited) await exercise({ path: `${name}#${index}.${key}`, body }, () => settled(make), context);
    }
  }
  for (const target of targets) {
    quietly(restoreFiles);
    const stranger = (random) => (things.length > 0 ? settled(random.pick(things)) : random.pick([{}, null, 1]));
    await exercise(target, (random) => target.owner ?? stranger(random), context);
  }
}

const SHARED = methodsOf(new (require('node:stream').PassThrough)());
const STREAM_VERBS = /^(read|write|end|destroy|push|pipe|cork|uncork)$/;

async function main(names) {
  // Whatever starts "this program" again finds nothing to run.
  process.argv.length = 1;
  const seen = new Set([Object.prototype, Function.prototype]);
  for (const name of names) await callModule(name, seen);
  note('done');
  process.removeAllListeners('exit');
  exit(0);
}

const emit = process.emit;
process.emit = function (event, ...details) {
  return event === 'uncaughtException' || event === 'unhandledRejection' || emit.call(this, event, ...details);
};
process.on('uncaughtException', () => {});
process.on('unhandledRejection', () => {});
main(process.argv.slice(2)).catch((error) => {
  note(`the caller itself failed: ${error?.stack}`);
  exit(1);
});
