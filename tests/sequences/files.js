// What the file subjects share.

const fs = require('node:fs');
const path = require('node:path');

/** Without 'immediate', which races with the thread pool. */
const FILE_GAPS = ['none', 'none', 'microtask', 'tick', 'quiet', 'quiet'];

/** Returns the path for `pathKind`, after resetting the file's content. */
function prepareFile({ directory }, pathKind = 'file') {
  const file = path.join(directory, 'data.txt');
  fs.writeFileSync(file, 'one\né€ two\r\nthree');
  return { file, directory, missing: path.join(directory, 'missing', 'data.txt'), full: '/dev/full' }[pathKind];
}

/** The subject of `fs.createReadStream` or `fs.createWriteStream`. */
function createFileStreamSubject(isReadable) {
  const { addGaps, argument, call, listenToSome, pick } = require('./steps');
  const { createStepGenerator, getStreamState } = require('./streams');
  return {
    generate(random) {
      const generateStep = createStepGenerator(random, 'stream', {
        readable: isReadable,
        writable: !isReadable,
        extraChoices: [
          [1, () => call('stream', 'close', ...random.repeat(0, 1, argument.callback))],
          [0.3, call('controller', 'abort')],
          [0.5, call('handle', 'close')],
        ],
      });
      const sideChoices = isReadable ? { end: [0, 5, 9, 100] } : { flush: [true], flags: ['a', 'r+', 'r', 'wx'] };
      const options = {
        ...random.options({ highWaterMark: [0, 1, 4, 4, 8, 8], source: ['descriptor', 'handle'] }, 0.5),
        ...random.options({ ...sideChoices, start: [0, 2, 5, 100], encoding: ['utf8', 'hex', 'latin1'] }),
        ...random.options({ autoClose: [false], emitClose: [false], hasSignal: [true] }, 0.15),
        ...random.options({ pathKind: ['missing', 'directory', isReadable ? 'directory' : 'full'] }, 0.15),
        ...random.options({ start: [-1, '1', 1.5], end: [-1, null], encoding: ['unknown'], flags: ['z'] }, 0.01),
      };
      const listeners = [...generateStep.generateListeners(), ...listenToSome(random, 'stream', ['open', 'ready'])];
      return { options, steps: [...listeners, ...addGaps(random, random.repeat(1, 12, generateStep), FILE_GAPS)] };
    },

    setUp({ source, pathKind, hasSignal, ...options }, context) {
      const file = prepareFile(context, source && pathKind !== 'full' ? 'file' : pathKind);
      const controller = new AbortController();
      if (hasSignal) options.signal = controller.signal;

      function createInstance(handle) {
        const descriptor = source === 'descriptor' ? fs.openSync(file, 'r+') : undefined;
        const stream = fs[isReadable ? 'createReadStream' : 'createWriteStream'](file, {
          ...options,
          fd: handle ?? descriptor,
        });
        // The descriptor's number depends on the runtime.
        stream.emit = function (event, ...args) {
          return Object.getPrototypeOf(this).emit.call(this, event, ...(event === 'open' ? [typeof args[0]] : args));
        };
        return {
          targets: { stream, controller, handle },
          getState: () => ({
            stream: { ...getStreamState(stream), ...pick(stream, ['pending', 'bytesRead', 'bytesWritten']) },
            handle: handle && { isOpen: handle.fd !== -1 },
          }),
          waitUntilIdle: context.waitForThreadPool,
          recordResult: () => context.record('file', 'content', fs.readFileSync(`${context.directory}/data.txt`)),
          tearDown() {
            stream.on('error', () => {}).destroy();
          },
        };
      }
      return source === 'handle' ? openHandle(file, 'r+').then(createInstance) : createInstance();
    },
  };
}

/** Handles that a failed `setUp` left open must not be collected, which would be an uncaught error in a later sequence. */
const openedHandles = [];

async function openHandle(file, flags) {
  const handle = await fs.promises.open(file, flags);
  openedHandles.push(handle);
  return handle;
}

module.exports = { FILE_GAPS, createFileStreamSubject, openHandle, prepareFile };
