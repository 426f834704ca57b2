const { EventEmitter } = require('node:events');
const { Readable, Transform, Writable, pipeline } = require('node:stream');
const timers = require('node:timers/promises');

module.exports = ({ job, bytes, calledBack }) => {
  const ignore = () => {};
  const emitter = new EventEmitter().on('reading', ignore);
  job('events emit', {}, () => () => emitter.emit('reading', 1, 2));
  job('events on and off', {}, () => () => emitter.on('other', ignore).off('other', ignore));
  job('events once', {}, () => () => emitter.once('other', ignore).emit('other', 1));
  job('events EventTarget', {}, () => {
    const target = new EventTarget();
    target.addEventListener('reading', ignore);
    return () => target.dispatchEvent(new Event('reading'));
  });

  const schedulers = {
    nextTick: (callback) => process.nextTick(callback),
    queueMicrotask: (callback) => queueMicrotask(callback),
    setImmediate: (callback) => setImmediate(callback),
    setTimeout: (callback) => setTimeout(callback, 1),
    promise: (callback) => timers.setImmediate().then(callback),
  };
  for (const [name, schedule] of Object.entries(schedulers)) {
    job(`timers ${name}`, { large: 10000 }, (count) =>
      calledBack((done) => {
        let left = count;
        const countDown = () => --left === 0 && done();
        for (let i = 0; i < count; i++) schedule(countDown);
      }),
    );
  }
  job('timers turn of the loop', {}, () => calledBack(setImmediate));
  job('timers set and clear', {}, () => () => clearTimeout(setTimeout(ignore, 5000)));

  const chunk = bytes(100);
  const chunks = { small: 1, large: 2000 };
  const source = (left) =>
    new Readable({
      read() {
        this.push(left-- > 0 ? chunk : null);
      },
    });
  job('streams pipeline', chunks, (count) =>
    calledBack((done) => {
      const relay = new Transform({ transform: (data, _, next) => next(null, data) });
      pipeline(source(count), relay, new Writable({ write: (_data, _, next) => next() }), done);
    }),
  );
  job('streams for await', chunks, (count) => async () => {
    for await (const data of source(count)) ignore(data);
  });
  job('streams web', chunks, (count) => () => {
    let left = count;
    const readable = new ReadableStream({ pull: (queue) => (left-- > 0 ? queue.enqueue(chunk) : queue.close()) });
    return readable.pipeThrough(new TransformStream()).pipeTo(new WritableStream({ write: ignore }));
  });
};
