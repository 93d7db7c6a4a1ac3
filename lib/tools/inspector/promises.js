'use strict';

const { promisify } = require('../../core/util/promisify.js');
const inspector = require('./index.js');

class Session extends inspector.Session {}
Session.prototype.post = /** @type {any} */ (promisify(inspector.Session.prototype.post));

module.exports = { ...inspector, Session };
