// Property access is hinted and shapes are cached: each case warms a site up, then changes the facts.
const assert = require('node:assert/strict');
const { test } = require('../harness');

function warm(action) {
  for (let i = 0; i < 4; i++) action();
  return action();
}

test('a read follows deletion, redefinition and a change of prototype', () => {
  const read = (object) => object.x;
  const object = Object.assign(Object.create({ x: 'inherited' }), { a: 1, x: 'own' });
  const now = () => warm(() => read(object));
  assert.equal(now(), 'own');
  Object.defineProperty(object, 'x', { get: () => 'getter' });
  assert.equal(now(), 'getter');
  delete object.x;
  assert.equal(now(), 'inherited');
  Object.setPrototypeOf(object, new Proxy({}, { get: (_, key) => `trap ${key}` }));
  assert.equal(now(), 'trap x');
  Object.setPrototypeOf(object, null);
  assert.equal(now(), undefined);
});

test('one site reads objects of many layouts and sizes', () => {
  const read = (object) => object.x;
  for (const before of [0, 1, 3, 4, 25, 26, 27, 48, 49, 255, 256, 300, 0]) {
    for (let round = 0; round < 3; round++) {
      const object = {};
      for (let i = 0; i < before; i++) object[`p${i}`] = i;
      object.x = before;
      assert.equal(read(object), before);
      for (let i = 0; i < before; i++) assert.equal(delete object[`p${i}`], true);
      assert.deepEqual([read(object), Object.keys(object)], [before, ['x']]);
    }
  }
});

test('a method is shadowed and replaced', () => {
  class Base {
    name() {
      return 'base';
    }
  }
  class Derived extends Base {}
  const object = new Derived();
  const call = () => warm(() => object.name());
  assert.equal(call(), 'base');
  Derived.prototype.name = () => 'derived';
  assert.equal(call(), 'derived');
  object.name = () => 'own';
  assert.equal(call(), 'own');
});

test('adding a property heeds later setters, read-only prototypes and sealed objects', () => {
  const prototype = {};
  const make = (prepare = (object) => object) => {
    const object = prepare(Object.create(prototype));
    object.x = 1;
    return Object.keys(object);
  };
  assert.deepEqual(warm(make), ['x']);
  assert.deepEqual(make(Object.preventExtensions), []);
  let seen;
  Object.defineProperty(prototype, 'x', { set: (value) => (seen = value), configurable: true });
  assert.deepEqual([make(), seen], [[], 1]);
  Object.defineProperty(prototype, 'x', { value: 0, writable: false });
  assert.deepEqual(make(), []);
});

test('a write stops once the object is frozen, and its siblings go on', () => {
  const write = (object, value) => {
    object.x = value;
  };
  const [a, b] = [{ x: 0 }, { x: 0 }];
  warm(() => write(a, 1));
  Object.freeze(a);
  write(a, 2);
  write(b, 2);
  assert.deepEqual([a.x, b.x], [1, 2]);
});

test('a class field is refused by an object that cannot grow', () => {
  function Given(object) {
    return object;
  }
  class Stamp extends Given {
    x = 1;
  }
  warm(() => new Stamp({}));
  assert.throws(() => new Stamp(Object.preventExtensions({})), TypeError);
});

test('a global follows replacement, deletion and a lexical declaration', () => {
  const read = () => warm(new Function('return hintedGlobal'));
  globalThis.hintedGlobal = 1;
  const site = new Function('return hintedGlobal');
  assert.equal(warm(site), 1);
  Object.defineProperty(globalThis, 'hintedGlobal', { get: () => 2 });
  assert.equal(site(), 2);
  delete globalThis.hintedGlobal;
  assert.throws(read, ReferenceError);
  globalThis.hintedGlobal = 3;
  assert.equal(warm(site), 3);
  require('node:vm').runInThisContext('let hintedGlobal = 4');
  assert.equal(site(), 4);
});

test('numeric names and lengths keep their special meanings', () => {
  const { 0: first, 1.5: between } = Object.setPrototypeOf(new Uint8Array([7]), { 0: 'no', 1.5: 'no' });
  assert.deepEqual([first, between], [7, undefined]);
  const text = 'abc';
  assert.equal((text.length += 1), 4);
  const bytes = new Uint8Array(3);
  assert.equal(bytes.length, 3);
  Object.defineProperty(bytes, 'length', { value: 9 });
  assert.equal(bytes.length, 9);
  assert.throws(() => Object.create(new Uint8Array(1)).length, TypeError);
  assert.equal(['a', 'b']['x1'[1]], 'b');
});

test('keys come in order, and a loop skips one that is deleted meanwhile', () => {
  assert.deepEqual(Object.keys({ b: 0, 4294967295: 0, 4294967294: 0, a: 0 }), ['4294967294', 'b', '4294967295', 'a']);
  const object = { a: 1, b: 2, c: 3 };
  const seen = [];
  for (const key in object) {
    seen.push(key);
    delete object.b;
    object.d = 4;
  }
  assert.deepEqual(seen, ['a', 'c']);
});

test('each closure has its own name, length and prototype', () => {
  const make = () => new Function('return function named(a, b) {}')();
  const [a, b] = [warm(make), make()];
  delete a.length;
  assert.deepEqual([b.name, b.length, b.prototype.constructor], ['named', 2, b]);
  assert.notEqual(a.prototype, b.prototype);
});

test('private fields belong to one class', () => {
  const make = () =>
    class {
      #x = 1;
      static read(object) {
        return object.#x;
      }
    };
  const [A, B] = [make(), make()];
  assert.equal(A.read(new A()), 1);
  assert.throws(() => A.read(new B()), TypeError);
  assert.throws(() => A.read(1), TypeError);
});

test('a symbol key is read from getters and prototypes too, and not before it exists', () => {
  const read = (object) => object[key];
  assert.throws(() => read({}), ReferenceError);
  const key = Symbol();
  const getter = Object.defineProperty({}, key, { get: () => 2 });
  assert.deepEqual([{ [key]: 1 }, getter, Object.create({ [key]: 3 }), {}].map(read), [1, 2, 3, undefined]);
});

test('garbage with cycles is collected while live objects stay whole', () => {
  const kept = [];
  for (let i = 0; i < 20000; i++) {
    const node = { id: i, text: `n${i}` };
    node.self = node;
    if (i % 5000 === 0) kept.push(node);
  }
  assert.equal(kept.map((node) => node.self.text).join(), 'n0,n5000,n10000,n15000');
});

test('an object that its base constructor froze still gets private members', () => {
  class Base {
    constructor() {
      Object.freeze(this);
    }
  }
  class Counter extends Base {
    #count = 1;
    #increment() {
      return ++this.#count;
    }
    next() {
      return this.#increment();
    }
  }
  const counter = new Counter();
  assert.deepEqual([counter.next(), counter.next(), Object.isFrozen(counter)], [2, 3, true]);
});

test('`in` finds a private accessor that has only a setter', () => {
  class Sink {
    set #value(_) {}
    static has = (object) => #value in object;
    static hasByEval = (_object) => eval('#value in _object');
  }
  assert.deepEqual(
    [new Sink(), {}].flatMap((object) => [Sink.has(object), Sink.hasByEval(object)]),
    [true, true, false, false],
  );
});
