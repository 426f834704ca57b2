// The node:test/reporters module: the report formats, as stages of a stream pipeline.

const { throwNotSupported } = require('internal/errors');
const { wantsColors } = require('internal/inspect/colors');
const formats = require('node/test/formats');

function asGenerator(create) {
  return async function* report(events) {
    const format = create(wantsColors(process.stdout));
    for await (const event of events) {
      const text = format(event);
      if (text) yield text;
    }
    yield format(null);
  };
}

/** Unlike the others, this one is a stream, which programs make with or without `new`. */
function spec() {
  const format = formats.spec(wantsColors(process.stdout));
  return new (require('node/stream').Transform)({
    writableObjectMode: true,
    transform: (event, _encoding, done) => done(null, format(event)),
    flush: (done) => done(null, format(null)),
  });
}

function lcov() {
  throwNotSupported('Code coverage');
}

module.exports = {
  dot: asGenerator(formats.dot),
  junit: asGenerator(formats.junit),
  tap: asGenerator(formats.tap),
  spec,
  lcov,
};
