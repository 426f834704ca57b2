module.exports = require('../files').createFileStreamSubject(false);
