// The options of the command line and NODE_OPTIONS, under camel-case names.

module.exports = internalBinding('process').options();
