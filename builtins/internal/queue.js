/** A first-in, first-out list whose `shift` takes constant time, which an array's does not in this engine. */
class Queue {
  constructor() {
    /** @type {any[]} */
    this.items = [];
    this.head = 0;
    this.length = 0;
  }

  push(item) {
    this.items[this.head + this.length++] = item;
  }

  peek() {
    return this.items[this.head];
  }

  /** The queue must not be empty. */
  shift() {
    const { items, head } = this;
    const item = items[head];
    items[head] = undefined;
    if (--this.length === 0) {
      this.head = 0;
      if (head > 64) items.length = 0;
    } else if (++this.head > 1024 && head > this.length) {
      this.items = items.slice(head + 1);
      this.head = 0;
    }
    return item;
  }
}

module.exports = { Queue };
