// Intl.DurationFormat is not built.

const { throwNotSupported } = require('internal/errors');
const { service } = require('web/intl/options');

class DurationFormat {
  constructor() {
    throwNotSupported('Intl.DurationFormat');
  }
}

module.exports = { DurationFormat: service(DurationFormat) };
