// `finished`, `addAbortSignal` and the predicates, at any point in the life of a stream.

const stream = require('node:stream');
const { addGaps, argument, call } = require('../steps');
const { generateStreamGroup, setUpStreamGroup } = require('../streams');

const PREDICATES = ['isReadable', 'isWritable', 'isErrored', 'isDisturbed', 'isDestroyed'];

exports.generate = (random) => {
  const target = argument.target('stream');
  const signal = argument.target('signal');
  const generateOptions = () =>
    random.options({ readable: [false, true], writable: [false, true], error: [false], signal: [signal] }, 0.15);
  const generateWatch = () =>
    random.chance(0.8)
      ? call('module', 'finished', target, generateOptions(), argument.callback())
      : call('promises', 'finished', target, { ...generateOptions(), cleanup: random.chance(0.5) });
  const kinds = { stream: random.pick(['Readable', 'Writable', 'Duplex', 'Transform']) };
  const { options, listeners, generateStep } = generateStreamGroup(random, kinds, [
    [1.5, generateWatch],
    [1, () => call('module', random.pick(PREDICATES), target)],
    [0.3, () => call('module', 'addAbortSignal', signal, target)],
    [0.2, () => call('module', 'destroy', target)],
    [0.4, () => call('controller', 'abort')],
  ]);
  const steps = [...random.repeat(0, 8, generateStep), generateWatch(), ...random.repeat(0, 8, generateStep)];
  return { options, steps: [...listeners, ...addGaps(random, steps)] };
};

exports.setUp = (options, context) => {
  const controller = new AbortController();
  const { signal } = controller;
  return setUpStreamGroup(options, context, { module: stream, promises: stream.promises, controller, signal });
};
