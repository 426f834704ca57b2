// The `inspector/promises` module.

const inspector = require('node/inspector');
const { promisify } = require('node/util/promisify');

class Session extends inspector.Session {}
Object.assign(Session.prototype, { post: promisify(inspector.Session.prototype.post) });

module.exports = { ...inspector, Session };
