// qemu-user 7 lacks IP_MULTICAST_IF.
// requires: native
const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const { once } = require('node:events');
const { test } = require('../harness');

const HOST = '127.0.0.1';

test('multicast reaches a member on the loopback interface', async () => {
  const group = '239.255.77.1';
  const member = dgram.createSocket('udp4').bind(0, group);
  await once(member, 'listening');
  member.addMembership(group, HOST);
  const sender = dgram.createSocket('udp4').bind(0, HOST);
  await once(sender, 'listening');
  sender.setMulticastInterface(HOST);
  sender.setMulticastTTL(0);
  sender.send('hello', member.address().port, group);
  assert.equal((await once(member, 'message'))[0].toString(), 'hello');
  member.dropMembership(group, HOST);
  member.close();
  sender.close();
});
