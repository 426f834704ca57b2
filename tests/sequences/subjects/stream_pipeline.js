// `pipeline` over streams, iterables and functions.

const stream = require('node:stream');
const { addGaps, argument, call } = require('../steps');
const { generateStreamGroup, setUpStreamGroup } = require('../streams');

exports.generate = (random) => {
  const kinds = {};
  const addStream = (name, choices) => {
    kinds[name] = random.pick(choices);
    return argument.target(name);
  };
  const pickStage = (probability, names) => random.chance(probability) && argument.target(random.pick(names));
  const stages = [
    pickStage(0.25, ['array', 'generate', 'generateAndThrow']) || addStream('source', ['Readable', 'PassThrough']),
    ...random.repeat(0, 1, () => pickStage(0.3, ['map', 'mapAndThrow']) || addStream('middle', ['Transform'])),
    pickStage(0.2, ['collect', 'takeFirst', 'map']) || addStream('destination', ['Writable', 'Duplex', 'Transform']),
  ];
  // With `end: false` and a function as the last stage, Node throws an uncaught ERR_STREAM_DESTROYED.
  const pipelineOptions = random.options({ end: [!kinds.destination], signal: [argument.target('signal')] });
  const start = random.chance(0.6)
    ? call('module', 'pipeline', ...stages, argument.callback())
    : call('promises', 'pipeline', ...stages, pipelineOptions);
  const { options, listeners, generateStep } = generateStreamGroup(random, kinds, [[0.5, call('controller', 'abort')]]);
  const steps = [...random.repeat(0, 2, generateStep), start, ...random.repeat(0, 5, generateStep)];
  return { options, steps: [...listeners, ...addGaps(random, steps)] };
};

exports.setUp = (options, context) => {
  const controller = new AbortController();
  return setUpStreamGroup(options, context, {
    module: stream,
    promises: stream.promises,
    controller,
    signal: controller.signal,
    array: ['a', 'bc', 'def'],
    async *generate() {
      try {
        yield* ['a', 'bc', 'def'];
      } finally {
        context.record('generate', 'closed');
      }
    },
    async *generateAndThrow() {
      yield 'a';
      throw context.createError('generate');
    },
    async *map(source, { signal }) {
      signal.onabort = () => context.record('map', 'aborted');
      for await (const chunk of source) yield `(${chunk})`;
    },
    async *mapAndThrow(source) {
      for await (const chunk of source) {
        yield chunk;
        throw context.createError('map');
      }
    },
    collect: (source) => Array.fromAsync(source),
    async takeFirst(source) {
      for await (const chunk of source) return chunk;
    },
  });
};
