// The node:test module.

const { defineLazyProperties, defineLazyProperty } = require('internal/lazy');
const { Test, Suite, currentTest, currentHook, parseArguments, locate } = require('node/test/tree');

const owner = () => currentTest() ?? require('node/test/harness').root();

/** Makes `test` or `suite`, with their shorthands. */
function declarer(Kind, name) {
  const variant = (preset) =>
    function declare(...args) {
      const parent = owner();
      const declared = new Kind(parent, { ...parseArguments(args), ...preset, location: locate(declare) });
      // A suite runs its tests only after its function returns, so that function must not wait for them.
      return parent instanceof Suite ? Promise.resolve() : declared.finished;
    };
  const declare = Object.defineProperty(variant({}), 'name', { value: name });
  for (const flag of ['expectFailure', 'skip', 'todo', 'only']) declare[flag] = variant({ [flag]: true });
  return /** @type {any} */ (declare);
}

const test = declarer(Test, 'test');
const suite = declarer(Suite, 'suite');
for (const kind of ['after', 'afterEach', 'before', 'beforeEach']) {
  test[kind] = (body, options) => owner().addHook(kind, locate(test[kind]), body, options);
}

/** @type {() => object | undefined} The context of the running test or suite; in a hook, that of the hook's owner. */
const getTestContext = () => (currentHook()?.owner ?? currentTest())?.context;

Object.assign(test, { describe: suite, getTestContext, it: test, suite, test });

defineLazyProperties(test, 'node/test/run', ['run']);
defineLazyProperty(test, 'mock', () => new (require('node/test/mock').MockTracker)());
defineLazyProperty(test, 'snapshot', () => require('node/test/snapshot').settings);
defineLazyProperty(test, 'assert', () => ({ register: require('node/test/context').registerAssertion }));

module.exports = test;
