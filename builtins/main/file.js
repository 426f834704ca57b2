// mote script.js

if (require('internal/options').inputType !== undefined)
  throw require('internal/errors').createCodedError('ERR_INPUT_TYPE_NOT_ALLOWED');
require('internal/cjs').Module.runMain();
