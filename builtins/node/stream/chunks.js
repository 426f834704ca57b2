// The buffer of a readable stream: `state.chunks` from `state.bufferIndex` on, `state.length` bytes or objects in all.

const { Buffer } = require('node/buffer');

/**
 * Removes the first chunk, whose size the caller takes off the length.
 * @param {any} state
 */
function shift(state) {
  const { chunks, bufferIndex: at } = state;
  const chunk = chunks[at];
  if (at + 1 === chunks.length) {
    chunks.length = 0;
    if (at !== 0) state.bufferIndex = 0;
  } else if (at > 1024 && at * 2 > chunks.length) {
    state.chunks = chunks.slice(at + 1);
    state.bufferIndex = 0;
  } else {
    chunks[at] = null;
    state.bufferIndex = at + 1;
  }
  return chunk;
}

/**
 * Removes `size` bytes, or characters if the stream decodes; there must be that many.
 * @param {any} state
 * @param {number} size
 */
function take(state, size) {
  const isText = state.decoder !== null;
  const parts = [];
  for (let missing = size; missing > 0;) {
    const chunk = state.chunks[state.bufferIndex];
    if (chunk.length <= missing) {
      parts.push(shift(state));
    } else {
      parts.push(chunk.slice(0, missing));
      state.chunks[state.bufferIndex] = chunk.slice(missing);
    }
    missing -= chunk.length;
  }
  if (parts.length === 1) return parts[0];
  return isText ? parts.join('') : Buffer.concat(parts, size);
}

/**
 * Puts a chunk back at the front.
 * @param {any} state
 * @param {unknown} chunk
 */
function restore(state, chunk) {
  if (state.bufferIndex > 0) state.chunks[--state.bufferIndex] = chunk;
  else state.buffer.unshift(chunk);
}

/**
 * A Buffer on the same memory as `view`.
 * @param {ArrayBufferView} view
 */
const asBuffer = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

module.exports = { shift, take, restore, asBuffer };
