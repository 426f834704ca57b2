// node:constants, the deprecated union of the other modules' constants.

const { os, fs } = internalBinding('constants');

const crypto = internalBinding('process').versions().hasCrypto ? require('node/crypto').constants : undefined;
module.exports = Object.freeze({ ...os.dlopen, ...os.errno, ...os.priority, ...os.signals, ...fs, ...crypto });
