// What a BoundedChannel and a TracingChannel share: each is a group of channels, one for each of its events.

const { createCodedError } = require('internal/errors');
const { channel, Channel } = require('node/diagnostics_channel');

/**
 * Defines the channel of each event as a property of `group`.
 * @param {object} group
 * @param {string[]} events
 * @param {string | Record<string, unknown>} nameOrChannels
 * @param {string} className
 */
function defineChannels(group, events, nameOrChannels, className) {
  const isName = typeof nameOrChannels === 'string';
  if (!isName && (typeof nameOrChannels !== 'object' || nameOrChannels === null))
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'nameOrChannels', ['string', 'object', className], nameOrChannels);
  for (const event of events) {
    const value = isName ? channel(`tracing:${nameOrChannels}:${event}`) : nameOrChannels[event];
    if (Object.getPrototypeOf(value) !== Channel.prototype)
      throw createCodedError('ERR_INVALID_ARG_TYPE', `nameOrChannels.${event}`, ['Channel'], value);
    Object.defineProperty(group, event, { value });
  }
}

/** @type {(group: object, events: string[], handlers: Record<string, Function>) => void} */
function subscribeHandlers(group, events, handlers) {
  for (const event of events) if (handlers[event]) group[event].subscribe(handlers[event]);
}

/** @type {(group: object, events: string[], handlers: Record<string, Function>) => boolean} Whether all were found. */
const unsubscribeHandlers = (group, events, handlers) =>
  events.filter((event) => handlers[event] && !group[event].unsubscribe(handlers[event])).length === 0;

module.exports = { defineChannels, subscribeHandlers, unsubscribeHandlers };
