// `pipe` and `unpipe` from one source to two destinations.

const { addGaps, argument, call } = require('../steps');
const { generateStreamGroup, setUpStreamGroup } = require('../streams');

exports.generate = (random) => {
  const generateDestination = () => argument.target(random.pick(['first', 'first', 'second']));
  const generatePipe = () => call('source', 'pipe', generateDestination(), random.options({ end: [false] }, 0.2));
  const kinds = {
    source: random.pick(['Readable', 'Readable', 'Duplex', 'PassThrough']),
    first: random.pick(['Writable', 'Writable', 'Duplex', 'Transform']),
    second: random.pick(['Writable', 'PassThrough']),
  };
  const { options, listeners, generateStep } = generateStreamGroup(random, kinds, [
    [2, generatePipe],
    [1, () => call('source', 'unpipe', generateDestination())],
    [0.3, () => call('source', 'unpipe')],
  ]);
  const steps = [...random.repeat(0, 2, generateStep), generatePipe(), ...random.repeat(0, 10, generateStep)];
  return { options, steps: [...listeners, ...addGaps(random, steps)] };
};

exports.setUp = setUpStreamGroup;
