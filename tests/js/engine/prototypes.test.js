// What prototypes hold or guard is cached: each case warms a site up, then changes a prototype.
const assert = require('node:assert/strict');
const { test } = require('../harness');

function warm(action) {
  for (let i = 0; i < 4; i++) action();
  return action();
}

function chain(depth) {
  const links = [{}];
  while (links.length < depth) links.push(Object.create(links.at(-1)));
  return links;
}

test('an inherited read follows each change anywhere up the chain', () => {
  const [top, upper, lower, object] = chain(4);
  const now = () => warm(() => object.x);
  assert.equal(now(), undefined);
  top.x = 'top';
  assert.equal(now(), 'top');
  for (let i = 0; i < 60; i++) top[`p${i}`] = i;
  top.x = 'moved';
  assert.equal(now(), 'moved');
  for (const value of ['getter', 'another getter']) {
    Object.defineProperty(upper, 'x', { get: () => value, configurable: true });
    assert.equal(now(), value);
  }
  Object.defineProperty(upper, 'x', { value: 'value again' });
  assert.equal(now(), 'value again');
  delete upper.x;
  assert.equal(now(), 'moved');
  Object.setPrototypeOf(lower, { x: 'elsewhere' });
  assert.equal(now(), 'elsewhere');
  Object.setPrototypeOf(lower, new Proxy({}, { get: () => 'trap' }));
  assert.equal(now(), 'trap');
});

test('a prototype that grows along a known way is seen to change', () => {
  const read = (object) => object.x;
  for (let i = 0; i < 8; i++) {
    const [assigned, defined] = [{ a: 1 }, { a: 1 }];
    const heirs = [assigned, defined].map((parent) => Object.create(Object.create(parent)));
    assert.deepEqual(heirs.map(read), [undefined, undefined]);
    assigned.x = i;
    new (class extends function () {
      return defined;
    } {
      x = i;
    })();
    assert.deepEqual(heirs.map(read), [i, i]);
  }
});

test('a new prototype is not taken for a freed one', () => {
  for (let i = 0; i < 200; i++)
    assert.equal(Object.create(Object.create(i % 3 ? { x: i } : {})).x, i % 3 ? i : undefined);
});

test('an assignment heeds a setter or a read-only property that a prototype gains', () => {
  const [top, parent] = chain(2);
  const make = (prepare = (object) => object) => {
    const object = prepare(Object.create(parent));
    object.x = 1;
    return Object.keys(object);
  };
  assert.deepEqual(warm(make), ['x']);
  assert.deepEqual(make(Object.preventExtensions), []);
  let sets = 0;
  Object.defineProperty(top, 'x', { set: () => sets++, configurable: true });
  assert.deepEqual([make(), sets], [[], 1]);
  Object.defineProperty(top, 'x', { value: 0, writable: true });
  assert.deepEqual(warm(make), ['x']);
  Object.freeze(top);
  assert.deepEqual(make(), []);
});

test('objects that get a new prototype stay apart', () => {
  const parents = [{ kind: 'a' }, { kind: 'b' }, null];
  const objects = Array.from({ length: 30 }, (_, id) => Object.setPrototypeOf({ id }, parents[id % 3]));
  for (const object of objects) object[`own${object.id % 2}`] = true;
  delete objects[3].id;
  Object.freeze(objects[6]);
  objects[12].id = 'changed';
  assert.deepEqual(Object.keys(objects[3]), ['own1']);
  assert.deepEqual(Object.entries(objects[9]), Object.entries({ id: 9, own1: true }));
  assert.equal(objects[12].id, 'changed');
  objects.forEach((object, id) => assert.equal(object.kind, parents[id % 3]?.kind));
});

test('an array heeds an index setter on Object.prototype', () => {
  const seen = [];
  Object.defineProperty(Object.prototype, 2, { set: (value) => void (seen[0] = value), configurable: true });
  const list = ['a', 'b'];
  list.push('c');
  delete Object.prototype[2];
  assert.deepEqual([seen, Object.keys(list)], [['c'], ['0', '1']]);
});
