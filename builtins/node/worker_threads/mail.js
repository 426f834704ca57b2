// postMessageToThread. A message goes to the other thread's control port, with a port for the answer.

const { validateNumber } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const self = require('node/worker_threads/self');
const { receive, send } = require('web/messaging/port');
const binding = internalBinding('worker');

/**
 * @param {number} threadId
 * @param {unknown} value
 * @param {any} [transferList]
 * @param {number} [timeout]
 * @returns {Promise<void>} settles when the other thread's listeners have run
 */
async function postMessageToThread(threadId, value, transferList = [], timeout = undefined) {
  if (typeof transferList === 'number' && timeout === undefined) [transferList, timeout] = [[], transferList];
  if (timeout !== undefined) validateNumber(timeout, 'timeout', 0);
  if (threadId === self.threadId) throw createCodedError('ERR_WORKER_MESSAGING_SAME_THREAD');
  const route = typeof threadId === 'number' ? binding.routeToThread(threadId) : undefined;
  if (route === undefined) throw createCodedError('ERR_WORKER_MESSAGING_FAILED');

  const { setTimeout, clearTimeout } = require('node/timers');
  const { port1: answers, port2: reply } = new /** @type {any} */ (require('web/messaging').MessageChannel)();
  let timer;
  try {
    send(route, { type: 'mail', source: self.threadId, value, reply }, [reply, ...transferList]);
    const failure = await new Promise((resolve) => {
      answers.once('message', resolve).once('close', () => resolve('ERR_WORKER_MESSAGING_FAILED'));
      if (timeout < 2 ** 31) timer = setTimeout(resolve, timeout, 'ERR_WORKER_MESSAGING_TIMEOUT');
    });
    if (failure !== null) throw createCodedError(failure);
  } finally {
    clearTimeout(timer);
    answers.close();
  }
}

/** @param {{ source: number, value: unknown, reply: any }} mail */
function accept({ source, value, reply }) {
  try {
    if (process.emit('workerMessage', value, source)) reply.postMessage(null);
  } catch {
    reply.postMessage('ERR_WORKER_MESSAGING_ERRORED');
  }
  reply.close();
}

/** @type {PortHandle[] | undefined} */
let mainMailbox;

/** The main thread has no control port, so it gets a channel for its mail when it starts its first worker. */
function openMainMailbox() {
  if (mainMailbox !== undefined) return;
  const [slot, box] = (mainMailbox = binding.newChannel());
  binding.nameThread(slot, 0);
  binding.watchPort(box, () => {
    const mail = receive(box)?.data;
    if (mail !== undefined) accept(mail);
    return mail !== undefined;
  });
}

module.exports = { postMessageToThread, accept, openMainMailbox };
