// navigator.

const { createCodedError } = require('internal/errors');
const { defineInterface } = require('web/idl');

class Navigator {
  constructor() {
    throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  get hardwareConcurrency() {
    return require('node/os').availableParallelism();
  }

  get locks() {
    return require('web/locks').locks;
  }

  get language() {
    return internalBinding('process').versions().hasIntl ? require('web/intl/locales').DEFAULT.name : 'en-US';
  }

  get languages() {
    return Object.freeze([this.language]);
  }

  get userAgent() {
    return `Node.js/${Number.parseInt(process.versions.node, 10)}`;
  }

  get platform() {
    return `Linux ${require('node/os').machine()}`;
  }
}
defineInterface(Navigator);

module.exports = { Navigator, navigator: Object.create(Navigator.prototype) };
