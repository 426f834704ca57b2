module.exports = require('../streams').createSingleStreamSubject('Writable');
