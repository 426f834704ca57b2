// util.parseArgs: splits the arguments into tokens, then checks and stores them.

const { createCodedError } = require('internal/errors');
const { validateArray, validateBoolean, validateObject, validateString } = require('internal/validators');

/** Only own properties count, so that a polluted Object.prototype changes nothing. */
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
const looksLikeOption = (arg) => arg.length > 1 && arg[0] === '-';

function programArgs() {
  const isEval = process.execArgv.some((arg) => /^(?:-e|-p|-pe|--eval|--print)(?:=|$)/.test(arg));
  return process.argv.slice(isEval ? 1 : 2);
}

function readSpec(name, given) {
  const path = `options.${name}`;
  validateObject(given, path);
  const [type, short, multiple, fallback] = ['type', 'short', 'multiple', 'default'].map((key) => own(given, key));
  if (type !== 'string' && type !== 'boolean') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', `${path}.type`, "('string|boolean')", type);
  }
  const validateValue = type === 'string' ? validateString : validateBoolean;
  if (Object.hasOwn(given, 'short')) {
    validateString(short, `${path}.short`);
    if (short.length !== 1)
      throw createCodedError('ERR_INVALID_ARG_VALUE', `${path}.short`, short, 'must be a single character');
  }
  if (Object.hasOwn(given, 'multiple')) validateBoolean(multiple, `${path}.multiple`);
  if (fallback !== undefined && multiple) {
    validateArray(fallback, `${path}.default`);
    fallback.forEach((item, i) => validateValue(item, `${path}.default[${i}]`));
  } else if (fallback !== undefined) {
    validateValue(fallback, `${path}.default`);
  }
  return { name, type, short, multiple, fallback };
}

function tokenize(args, specs) {
  const tokens = [];
  let next = 0;
  const longName = (letter) => specs.values().find((spec) => spec.short === letter)?.name ?? letter;
  const takesValue = (name) => specs.get(name)?.type === 'string';
  const addOption = (name, rawName, index, inline) => {
    const isSeparate = inline === undefined && takesValue(name) && (args[next] ?? null) !== null;
    const value = isSeparate ? args[next++] : inline;
    tokens.push({
      kind: 'option',
      name,
      rawName,
      index,
      value,
      inlineValue: value === undefined ? undefined : !isSeparate,
    });
  };

  let hasEnded = false;
  while (next < args.length) {
    const index = next++;
    const arg = args[index];
    if (hasEnded || !looksLikeOption(arg)) {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      tokens.push({ kind: 'option-terminator', index });
      hasEnded = true;
    } else if (arg[1] === '-') {
      const equals = arg.indexOf('=', 3);
      const rawName = equals === -1 ? arg : arg.slice(0, equals);
      addOption(rawName.slice(2), rawName, index, equals === -1 ? undefined : arg.slice(equals + 1));
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = longName(arg[at]);
        const inline = takesValue(name) && at + 1 < arg.length ? arg.slice(at + 1) : undefined;
        addOption(name, `-${arg[at]}`, index, inline);
        if (inline !== undefined) break;
      }
    }
  }
  return tokens;
}

function checkUse({ name, rawName, value, inlineValue }, spec, allowPositionals) {
  if (!spec) throw createCodedError('ERR_PARSE_ARGS_UNKNOWN_OPTION', rawName, allowPositionals);
  const spellings = `${spec.short ? `-${spec.short}, ` : ''}--${spec.name}`;
  let problem;
  if (spec.type === 'boolean') {
    if (value !== undefined) problem = `Option '${spellings}' does not take an argument`;
  } else if (typeof value !== 'string') {
    problem = `Option '${spellings} <value>' argument missing`;
  } else if (!inlineValue && looksLikeOption(value)) {
    const example = rawName.startsWith('--') ? `'${rawName}=-XYZ'` : `'--${name}=-XYZ' or '${rawName}-XYZ'`;
    problem =
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
      `To specify an option argument starting with a dash use ${example}.`;
  }
  if (problem) throw createCodedError('ERR_PARSE_ARGS_INVALID_OPTION_VALUE', problem);
}

/**
 * @param {Record<string, any>} [config]
 * @returns {{ values: Record<string, any>, positionals: string[], tokens?: object[] }}
 */
function parseArgs(config = {}) {
  const flag = (name, fallback) => {
    const value = own(config, name) ?? fallback;
    validateBoolean(value, name);
    return value;
  };
  const args = own(config, 'args') ?? programArgs();
  validateArray(args, 'args');
  const strict = flag('strict', true);
  const allowPositionals = flag('allowPositionals', !strict);
  const wantsTokens = flag('tokens', false);
  const allowNegative = flag('allowNegative', false);
  const options = own(config, 'options') ?? {};
  validateObject(options, 'options');
  const specs = new Map(Object.keys(options).map((name) => [name, readSpec(name, options[name])]));

  const tokens = tokenize(args, specs);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!allowPositionals) throw createCodedError('ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL', token.value);
      positionals.push(token.value);
    }
    if (token.kind !== 'option') continue;
    const positive = allowNegative && token.name.startsWith('no-') ? token.name.slice(3) : undefined;
    if (strict) {
      const negated = specs.get(positive)?.type === 'boolean' ? specs.get(positive) : undefined;
      checkUse(token, specs.get(token.name) ?? negated, allowPositionals);
    }
    const isNegated = positive !== undefined && token.value === undefined;
    if (isNegated) token.name = positive;
    if (token.name === '__proto__') continue;
    const value = token.value ?? !isNegated;
    if (specs.get(token.name)?.multiple) (values[token.name] ??= []).push(value);
    else values[token.name] = value;
  }
  for (const { name, fallback } of specs.values()) {
    if (fallback !== undefined && name !== '__proto__') values[name] ??= fallback;
  }
  return wantsTokens ? { values, positionals, tokens } : { values, positionals };
}

module.exports = { parseArgs };
