// How messages travel on a channel: as lines of JSON, or as `v8.serialize` output behind a 32-bit length.
// A reader is given lent bytes as they arrive, and calls `receive` with each whole message.

const { Buffer } = require('node/buffer');

const NEWLINE = 10;
const HEADER = 4;

const json = {
  encode: (message) => `${JSON.stringify(message)}\n`,

  reader(receive) {
    let partial = [];
    return (bytes) => {
      const end = bytes.lastIndexOf(NEWLINE);
      if (end >= 0) {
        const text =
          partial.length > 0
            ? Buffer.concat([...partial, bytes.subarray(0, end)]).toString()
            : bytes.toString('utf8', 0, end);
        partial = [];
        for (const line of text.split('\n')) if (line) receive(JSON.parse(line));
      }
      if (end + 1 < bytes.length) partial.push(Buffer.from(bytes.subarray(end + 1)));
    };
  },
};

const advanced = {
  encode(message) {
    const frame = Buffer.concat([Buffer.alloc(HEADER), require('node/v8').serialize(message)]);
    frame.writeUInt32BE(frame.length - HEADER);
    return frame;
  },

  reader(receive) {
    let chunks = [];
    let held = 0;
    let needed = HEADER;
    return (bytes) => {
      chunks.push(Buffer.from(bytes));
      held += bytes.length;
      if (held < needed) return;
      let rest = Buffer.concat(chunks);
      const frames = [];
      for (;;) {
        needed = rest.length < HEADER ? HEADER : HEADER + rest.readUInt32BE();
        if (rest.length < needed) break;
        frames.push(rest.subarray(HEADER, needed));
        rest = rest.subarray(needed);
      }
      chunks = [rest];
      held = rest.length;
      for (const frame of frames) receive(require('node/v8').deserialize(frame));
    };
  },
};

module.exports = { json, advanced };
