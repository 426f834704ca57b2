// Transfers streams and abort signals. The original stays where it is, and talks through ports to a stand-in.

const { MessageChannel } = require('web/messaging');

const web = () => require('web/streams');
const lost = () => new (require('web/dom_exception').DOMException)('The other end of the stream is gone', 'AbortError');

function ignore() {}

/**
 * One end of a stream's channel. A message is `[type, value]`: 'chunk' and 'close' one way, 'pull' the other, 'error'
 * either. A stand-in keeps its thread alive while it awaits an answer; an original's end keeps a worker alive throughout.
 */
class Line {
  constructor(port, isStandIn, receive) {
    this.port = port;
    this.isStandIn = isStandIn;
    port.on('message', ([type, value]) => {
      if (isStandIn) port.unref();
      receive(type, value);
    });
    port.on('messageerror', (error) => receive('error', error));
    port.on('close', () => receive('error', lost()));
    if (isStandIn || require('node/worker_threads').isMainThread) port.unref();
  }

  awaitAnswer() {
    if (this.isStandIn) this.port.ref();
  }

  send(type, value) {
    this.port.postMessage([type, value]);
    this.awaitAnswer();
  }

  fail(error) {
    try {
      this.send('error', error);
    } catch (uncloneable) {
      this.send('error', uncloneable);
    }
  }
}

function readableOn(port, isStandIn) {
  let controller;
  let isOver = false;
  const line = new Line(port, isStandIn, (type, value) => {
    if (isOver) return;
    if (type === 'chunk') return controller.enqueue(value);
    isOver = true;
    if (type === 'close') controller.close();
    else controller.error(value);
    port.close();
  });
  const source = {
    start(given) {
      controller = given;
    },
    pull: () => line.send('pull'),
    cancel(reason) {
      isOver = true;
      line.fail(reason);
    },
  };
  return new (web().ReadableStream)(source, { highWaterMark: 0 });
}

function writableOn(port, isStandIn) {
  let controller;
  let pulls = 0;
  let wake = ignore;
  let failure = null;
  const line = new Line(port, isStandIn, (type, value) => {
    if (type === 'pull') {
      pulls++;
    } else {
      failure ??= { value };
      controller.error(value);
      port.close();
    }
    wake();
  });
  return new (web().WritableStream)({
    start(given) {
      controller = given;
    },
    async write(chunk) {
      if (pulls === 0 && failure === null) {
        line.awaitAnswer();
        await new Promise((resolve) => {
          wake = () => resolve(undefined);
        });
      }
      if (failure !== null) throw failure.value;
      pulls--;
      try {
        line.send('chunk', chunk);
      } catch (error) {
        line.fail(error);
        throw error;
      }
    },
    close: () => line.send('close'),
    abort: (reason) => line.fail(reason),
  });
}

/** For each class: how many ports it takes, whether a value can go now, and what happens on each side. */
const KINDS = {
  ReadableStream: {
    ports: 1,
    isFree: (stream) => !stream.locked,
    connect: (stream, [port]) => stream.pipeTo(writableOn(port, false)).catch(ignore),
    standIn: ([port]) => readableOn(port, true),
  },
  WritableStream: {
    ports: 1,
    isFree: (stream) => !stream.locked,
    connect: (stream, [port]) => readableOn(port, false).pipeTo(stream).catch(ignore),
    standIn: ([port]) => writableOn(port, true),
  },
  TransformStream: {
    ports: 2,
    isFree: ({ readable, writable }) => !readable.locked && !writable.locked,
    connect({ readable, writable }, [output, input]) {
      KINDS.ReadableStream.connect(readable, [output]);
      KINDS.WritableStream.connect(writable, [input]);
    },
    standIn: ([output, input]) =>
      require('web/streams/transform').fromSides(readableOn(output, true), writableOn(input, true)),
  },
  AbortSignal: {
    ports: 1,
    isFree: () => true,
    connect(signal, [port]) {
      const tell = () => {
        port.postMessage(signal.reason);
        port.close();
      };
      if (signal.aborted) tell();
      else require('internal/on_abort').onAbort(signal, tell);
    },
    standIn([port]) {
      const controller = require('web/abort').createTransferableController();
      const { handleOf, receive } = require('web/messaging/port');
      const early = receive(handleOf(port));
      if (early) controller.abort(early.data);
      else port.once('message', (reason) => controller.abort(reason)).unref();
      return controller.signal;
    },
  },
};

/** @typedef {{ kind: string, ports: object[], options?: object, connect: () => void }} Proxy */

/**
 * Makes the ports that go in place of `original`, which is untouched until `connect` is called.
 * @param {string} kind
 * @param {any} original
 * @returns {Proxy | undefined} undefined for a locked stream
 */
function prepare(kind, original) {
  if (!KINDS[kind].isFree(original)) return undefined;
  const channels = Array.from({ length: KINDS[kind].ports }, () => new MessageChannel());
  const near = channels.map(({ port1 }) => port1);
  return { kind, ports: channels.map(({ port2 }) => port2), connect: () => KINDS[kind].connect(original, near) };
}

/** @type {(kind: string, ports: any[]) => object} */
const standIn = (kind, ports) => KINDS[kind].standIn(ports);

module.exports = { prepare, standIn };
