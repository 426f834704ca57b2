module.exports = require('../streams').createSingleStreamSubject('Duplex');
