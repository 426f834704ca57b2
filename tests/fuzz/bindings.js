// run.js loads this file as a built-in, since only those can open a binding.

module.exports = internalBinding;
