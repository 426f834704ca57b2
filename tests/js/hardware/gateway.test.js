// requires: native hardware npm python3
const { join } = require('node:path');
const { test } = require('../harness');
const { withPtyPair } = require('./cable');
const { tryGateway } = require('./gateway_trial');

const packages = join(__dirname, '../../cases/npm/node_modules');

test('the gateway example publishes readings and outlives its sensor', () =>
  withPtyPair((path, far) =>
    tryGateway({ path, far, packets: require(join(packages, 'mqtt-packet')), env: { NODE_PATH: packages } }),
  ));
