// The diagnostics channels that have subscribers, by name. A built-in can publish without loading diagnostics_channel.

/** @type {Record<string | symbol, any>} */
const activeChannels = { __proto__: null };

/**
 * The tracing channel `name`, if any of its events has a subscriber.
 * @param {string} name
 */
function tracer(name) {
  for (const heard in activeChannels) {
    if (heard.startsWith(`tracing:${name}:`)) return require('node/diagnostics_channel').tracingChannel(name);
  }
}

module.exports = { activeChannels, tracer };
