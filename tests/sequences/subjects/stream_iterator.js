// Async iteration of a stream, while other calls act on it.

const { addGaps, argument, call } = require('../steps');
const { generateStreamGroup, setUpStreamGroup } = require('../streams');

exports.generate = (random) => {
  const generateOptions = () => random.options({ destroyOnReturn: [false] });
  const generateIteration = () =>
    random.chance(0.5)
      ? call('actions', 'createIterator', generateOptions())
      : call('actions', 'iterate', generateOptions(), random.pick([1, 2, 100, 100]), random.pick(['break', 'throw']));
  const kinds = { stream: random.pick(['Readable', 'Readable', 'Duplex', 'Transform']) };
  const { options, listeners, generateStep } = generateStreamGroup(random, kinds, [
    [0.3, generateIteration],
    [4, () => call('iterator', 'next')],
    [0.5, () => call('iterator', 'return')],
    [0.3, () => call('iterator', 'throw', argument.error('iterator'))],
  ]);
  const steps = [...random.repeat(0, 3, generateStep), generateIteration(), ...random.repeat(0, 12, generateStep)];
  return { options, steps: [...listeners, ...addGaps(random, steps)] };
};

exports.setUp = (options, context) => {
  const actions = {
    createIterator(iteratorOptions) {
      instance.targets.iterator = instance.targets.stream?.iterator(iteratorOptions);
    },
    async iterate(iteratorOptions, chunkLimit, exit) {
      for await (const chunk of instance.targets.stream?.iterator(iteratorOptions) ?? []) {
        context.record('stream', 'iterated', chunk);
        if (--chunkLimit > 0) continue;
        if (exit === 'throw') throw context.createError('loop');
        break;
      }
    },
  };
  const instance = setUpStreamGroup(options, context, { actions });
  return instance;
};
