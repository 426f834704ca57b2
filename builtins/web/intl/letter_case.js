// toLocaleLowerCase and toLocaleUpperCase with a locale. Turkish and Azerbaijani pair the dotted and the dotless i.

const { canonicalList } = require('web/intl/locales');

const isTurkic = (locales) => /^(tr|az)(-|$)/.test(canonicalList(locales)[0]);

/** @type {(text: string, locales: unknown) => string} */
exports.toLocaleLowerCase = (text, locales) =>
  (isTurkic(locales) ? text.replace(/İ|I\u0307/g, 'i').replaceAll('I', 'ı') : text).toLowerCase();

/** @type {(text: string, locales: unknown) => string} */
exports.toLocaleUpperCase = (text, locales) => (isTurkic(locales) ? text.replaceAll('i', 'İ') : text).toUpperCase();
