module.exports = require('../streams').createSingleStreamSubject('Transform');
