const { StringDecoder } = require('node:string_decoder');

module.exports = ({ job, bytes, MB }) => {
  const sizes = { small: 32, large: MB, native: true };
  const accented = (size) => Buffer.from('température 21° à Zürich, 東京 '.repeat(Math.ceil(size / 36)));

  for (const encoding of ['utf8', 'latin1', 'utf16le', 'hex', 'base64']) {
    job(`buffer toString ${encoding}`, sizes, (size) => {
      const data = bytes(size);
      return () => data.toString(encoding);
    });
    job(`buffer from ${encoding}`, sizes, (size) => {
      const text = bytes(size).toString(encoding);
      return () => Buffer.from(text, encoding);
    });
  }

  const onText = {
    'from accented': (text) => Buffer.from(text),
    'byteLength accented': (text) => Buffer.byteLength(text),
    'TextEncoder accented': (text) => new TextEncoder().encode(text),
  };
  for (const [name, step] of Object.entries(onText)) {
    job(`buffer ${name}`, sizes, (size) => {
      const text = accented(size).toString();
      return () => step(text);
    });
  }

  const [textDecoder, stringDecoder] = [new TextDecoder(), new StringDecoder()];
  const onBytes = {
    'toString accented': (data) => data.toString(),
    'TextDecoder accented': (data) => textDecoder.decode(data),
    'StringDecoder accented': (data) => stringDecoder.write(data),
    alloc: (data) => Buffer.alloc(data.length).fill(1),
    concat: (data, twin) => Buffer.concat([data, twin]),
    copy: (data, twin) => data.copy(twin),
    equals: (data, twin) => data.equals(twin),
    indexOf: (data) => data.indexOf('absent'),
  };
  for (const [name, step] of Object.entries(onBytes)) {
    job(`buffer ${name}`, sizes, (size) => {
      const [data, twin] = [accented(size), accented(size)];
      return () => step(data, twin);
    });
  }

  const packet = bytes(32);
  job('buffer subarray', {}, () => () => packet.subarray(4, 12));
  job('buffer write', {}, () => () => packet.write('sensor', 4));
  job('buffer numbers', {}, () => () => packet.writeDoubleLE(packet.readUInt32BE(0) + packet.readInt16LE(4), 8));
};
