module.exports = require('../streams').createSingleStreamSubject('Readable');
