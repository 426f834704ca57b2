module.exports = require('../files').createFileStreamSubject(true);
