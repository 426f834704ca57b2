// Splits a whole pattern string into its components (https://urlpattern.spec.whatwg.org/#constructor-string-parsing).

const { tokenize } = require('web/url/pattern/tokenizer');

/** The states in the order in which a URL passes through them. */
const STATES = 'init protocol authority username password hostname port pathname search hash done'.split(' ');
const LITERAL_TYPES = ['char', 'escaped', 'invalid'];
/** A "?" after one of these is a modifier. */
const GROUP_TYPES = ['name', 'regexp', '}', '*'];

/**
 * @param {string} input
 * @param {(protocolPattern: string) => boolean} isSpecialProtocol
 * @returns {Record<string, string>}
 */
function parseConstructorString(input, isSpecialProtocol) {
  const tokens = tokenize(input, true);
  /** @type {Record<string, string>} */
  const result = { __proto__: null };
  let state = 'init';
  let [start, index, increment, groupDepth, bracketDepth] = [0, 0, 1, 0, 0];
  let isSpecial = false;

  const isChar = (char, offset = 0) =>
    tokens[index + offset]?.value === char && LITERAL_TYPES.includes(tokens[index + offset].type);
  const isSearchPrefix = () =>
    isChar('?') || (tokens[index].value === '?' && !GROUP_TYPES.includes(tokens[index - 1]?.type));
  const getComponentText = () => input.slice(tokens[start].index, tokens[index].index);

  function changeState(nextState, skipCount) {
    if (state !== 'init' && state !== 'authority') result[state] = getComponentText();
    if (state !== 'init' && nextState !== 'done') {
      for (const skipped of STATES.slice(STATES.indexOf(state) + 1, STATES.indexOf(nextState))) {
        if (skipped === 'hostname' || skipped === 'search') result[skipped] = '';
        else if (skipped === 'pathname') result.pathname = isSpecial ? '/' : '';
      }
    }
    state = nextState;
    start = index += skipCount;
    increment = 0;
  }

  function rewind(nextState) {
    state = nextState;
    index = start;
    increment = 0;
  }

  /** Starts the pathname, the search or the hash, if the token is its delimiter and it may follow `state`. */
  function checkTrailingComponents() {
    if ((state === 'hostname' || state === 'port') && isChar('/')) changeState('pathname', 0);
    else if (state !== 'search' && isSearchPrefix()) changeState('search', 1);
    else if (isChar('#')) changeState('hash', 1);
  }

  function handleToken() {
    switch (state) {
      case 'init':
        if (isChar(':')) rewind('protocol');
        break;
      case 'protocol':
        if (!isChar(':')) break;
        isSpecial = isSpecialProtocol(getComponentText());
        if (isChar('/', 1) && isChar('/', 2)) changeState('authority', 3);
        else changeState(isSpecial ? 'authority' : 'pathname', 1);
        break;
      case 'authority':
        if (isChar('@')) rewind('username');
        else if (isChar('/') || isSearchPrefix() || isChar('#')) rewind('hostname');
        break;
      case 'username':
      case 'password':
        if (state === 'username' && isChar(':')) changeState('password', 1);
        else if (isChar('@')) changeState('hostname', 1);
        break;
      case 'hostname':
        if (isChar('[')) bracketDepth++;
        else if (isChar(']')) bracketDepth--;
        else if (isChar(':') && bracketDepth === 0) changeState('port', 1);
        else checkTrailingComponents();
        break;
      case 'hash':
        break;
      default:
        checkTrailingComponents();
    }
  }

  for (; state !== 'done'; index += increment) {
    increment = 1;
    const { type } = tokens[index];
    if (type === 'end') {
      if (state === 'init') {
        rewind('init');
        if (isChar('#')) changeState('hash', 1);
        else if (isSearchPrefix()) changeState('search', 1);
        else changeState('pathname', 0);
      } else if (state === 'authority') rewind('hostname');
      else changeState('done', 0);
    } else if (type === '{') groupDepth++;
    else if (groupDepth === 0) handleToken();
    else if (type === '}') groupDepth--;
  }
  if (result.hostname !== undefined) result.port ??= '';
  return result;
}

module.exports = { parseConstructorString };
