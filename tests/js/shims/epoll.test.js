// requires: hardware npm mkfifo
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { setTimeout: delay } = require('node:timers/promises');
const { Epoll } = require('epoll');
const { test, mustCall, mustNotCall, createTempDirectory } = require('../harness');

function openFifo() {
  const path = `${createTempDirectory()}/fifo`;
  execFileSync('mkfifo', [path]);
  return fs.openSync(path, 'r+');
}

test('an event repeats until its descriptor is read, and keeps the process alive', () => {
  const fd = openFifo();
  let eventCount = 0;
  const poller = new Epoll(
    mustCall((...args) => {
      assert.deepEqual(args, [null, fd, Epoll.EPOLLIN]);
      if (++eventCount === 3) poller.remove(fd);
    }, 3),
  );
  assert.equal(poller.add(fd, Epoll.EPOLLIN), poller);
  setTimeout(() => fs.writeSync(fd, 'x'), 20).unref();
});

for (const mode of ['EPOLLONESHOT', 'EPOLLET']) {
  test(`${mode} reports once, and again after modify`, async () => {
    const fd = openFifo();
    const events = [];
    const poller = new Epoll((_error, _fd, event) => events.push(event));
    poller.add(fd, Epoll.EPOLLOUT | Epoll[mode]);
    while (events.length < 1) await delay(5);
    await delay(20);
    fs.writeSync(fd, 'x');
    poller.modify(fd, Epoll.EPOLLIN | Epoll[mode]);
    while (events.length < 2) await delay(5);
    await delay(20);
    poller.close();
    assert.deepEqual(events, [Epoll.EPOLLOUT, Epoll.EPOLLIN]);
  });
}

test('close inside the callback cancels the other events', async () => {
  const poller = new Epoll(mustCall(() => poller.close()));
  poller.add(openFifo(), Epoll.EPOLLOUT).add(openFifo(), Epoll.EPOLLOUT);
  while (!poller.closed) await delay(5);
  await delay(20);
});

test('bad calls throw, and leave no descriptor open', () => {
  const [fd, fileFd] = [openFifo(), fs.openSync(__filename)];
  const descriptorCount = fs.readdirSync('/proc/self/fd').length;
  const poller = new Epoll(mustNotCall());
  assert.throws(() => new Epoll(), /must be a callback/);
  assert.throws(() => poller.add('1', 1), /incorrect arguments passed to add/);
  assert.throws(() => poller.add(-1, 1), { message: 'Bad file descriptor' });
  assert.throws(() => poller.add(fileFd, 1), { message: 'Operation not permitted' });
  assert.throws(() => poller.remove(fd), { message: 'No such file or directory' });
  assert.throws(() => poller.add(fd, 1).add(fd, 1), { message: 'File exists' });
  poller.remove(fd);
  assert.equal(fs.readdirSync('/proc/self/fd').length, descriptorCount);
  poller.close();
  assert.throws(() => poller.add(fd, 1), /add can't be called after calling close/);
  assert.throws(() => poller.close(), /more than once/);
});
