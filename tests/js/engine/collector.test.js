// Young objects are collected apart from the old ones.
const assert = require('node:assert/strict');
const { test, spawnRuntimeSync } = require('../harness');

function litter(count) {
  for (let i = 0; i < count; i++) {
    const cycle = { name: `n${i}`, back: () => cycle };
    cycle.list = [cycle];
  }
}

test('a young cycle lives while only an old object refers to it', () => {
  const key = {};
  const holders = { list: [], map: new Map(), weak: new WeakMap(), heir: {} };
  let captured;
  const generator = (function* () {
    for (let held; ;) held = (yield held) ?? held;
  })();
  generator.next();
  for (let round = 0; round < 6; round++) {
    litter(3000);
    const young = () => {
      const cycle = { round };
      return (cycle.self = cycle);
    };
    holders.list.push(young());
    holders.map.set(round, young());
    holders.weak.set(key, young());
    Object.setPrototypeOf(holders.heir, young());
    generator.next(young());
    captured = young();
    litter(3000);
    const { list, map, weak, heir } = holders;
    for (const cycle of [list[round], map.get(round), weak.get(key), heir, generator.next().value, captured])
      assert.equal(cycle.self.self.round, round);
  }
});

test('cycles that die young, or only after they have aged, do not pile up', () => {
  const script = `
    const ring = [];
    let most = 0;
    for (let i = 0; i < 60000; i++) {
      const cycle = { room: new Array(40).fill(i) };
      cycle.self = cycle;
      if (i % 2) ring[i % 2000] = cycle;
      if (i % 5000 === 0) most = Math.max(most, process.memoryUsage().heapUsed);
    }
    most`;
  const most = Number(spawnRuntimeSync(['-p', script]).stdout);
  assert.ok(most > 0 && most < 15e6, `${most} bytes`);
});
