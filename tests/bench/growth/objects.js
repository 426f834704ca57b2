const { createList, repeatStep } = require('./inputs');

const size = 20_000;
const createNames = (count) => createList(count, (index) => `key${index}`);
const createScatteredIndices = (count) => createList(count, (index) => ((index * 7919) % count) * 3);
const createObject = (keys) => repeatStep(keys.length, {}, (object, index) => (object[keys[index]] = index));

const operations = {
  add: ({ keys }) => createObject(keys),
  read: ({ keys, object }) => keys.every((key) => object[key] >= 0),
  hasOwn: ({ keys, object }) => keys.every((key) => Object.hasOwn(object, key)),
  'add and delete': ({ keys }, count) =>
    repeatStep(count, createObject(keys), (object, index) => delete object[keys[index]]),
  'delete and add again': ({ keys, object }) => keys.forEach((key) => delete object[key] && (object[key] = 1)),
  keys: ({ object }) => Object.keys(object),
  values: ({ object }) => Object.values(object),
  entries: ({ object }) => Object.entries(object),
  fromEntries: ({ keys }) => Object.fromEntries(keys.map((key) => [key, 1])),
  assign: ({ object }) => Object.assign({}, object),
  spread: ({ object }) => ({ ...object }),
  'rest property': ({ object: { key0: _, ...rest } }) => rest,
  'for-in': ({ object }) => {
    for (const key in object) if (key === '') break;
  },
  'for-in inherited': ({ object }) => {
    for (const key in Object.create(object)) if (key === '') break;
  },
  getOwnPropertyNames: ({ object }) => Object.getOwnPropertyNames(object),
  getOwnPropertyDescriptors: ({ object }) => Object.getOwnPropertyDescriptors(object),
  defineProperties: ({ object }) => Object.defineProperties({}, Object.getOwnPropertyDescriptors(object)),
  freeze: ({ keys }) => Object.isFrozen(Object.freeze(createObject(keys))),
  seal: ({ keys }) => Object.isSealed(Object.seal(createObject(keys))),
  groupBy: ({ keys }) => Object.groupBy(keys, (key) => key),
  'Reflect.ownKeys': ({ object }) => Reflect.ownKeys(object),
  'keys of a Proxy': ({ object }) => Object.keys(new Proxy(object, {})),
  'ownKeys trap': ({ object }) => Reflect.ownKeys(new Proxy(object, { ownKeys: Reflect.ownKeys })),
  'JSON.stringify': ({ object }) => JSON.stringify(object),
  'JSON.stringify with a key list': ({ object, keys }, count) => JSON.stringify(object, keys.slice(0, count / 4)),
  'JSON.parse': ({ json }) => JSON.parse(json),
  'JSON.parse with a reviver': ({ json }) => JSON.parse(json, (key, value) => value),
};

function createKeyGroup(prefix, createKeys) {
  const createInput = (count) => {
    const keys = createKeys(count);
    const object = createObject(keys);
    return { keys, object, json: JSON.stringify(object) };
  };
  return { prefix, size, createInput, operations };
}

module.exports = [
  createKeyGroup('object of names', createNames),
  createKeyGroup('object of indices', createScatteredIndices),
  {
    prefix: 'object loop',
    size,
    operations: {
      'queue by index': (_, count) =>
        repeatStep(count, {}, (object, index) => {
          object[index + 100] = index;
          delete object[index];
        }),
      'add symbols': (_, count) =>
        Object.getOwnPropertySymbols(repeatStep(count, {}, (object) => (object[Symbol()] = 1))),
      'add to a prototype': (_, count) =>
        repeatStep(count, Object.create({}), (object, index) => {
          Object.getPrototypeOf(object)[`key${index}`] = object.absent;
        }),
      'distinct shapes': (_, count) => createList(count, (index) => ({ [`key${index}`]: index })),
      'distinct prototypes': (_, count) => createList(count, () => Object.create({})),
      'Symbol.for': (_, count) => createList(count, (index) => Symbol.for(`key${index}`)),
    },
  },
];
