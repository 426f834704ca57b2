const { Counter, createCounter } = require('./counter.node');

const counter = new Counter(10);
console.log(counter.plusOne(), counter.plusOne()); // 11 12
console.log(createCounter(41).plusOne()); // 42
