// How many colours a terminal has, going by its environment.

const { validateInteger } = require('internal/validators');

// Bits of colour.
const NONE = 1;
const BASIC = 4;
const EXTENDED = 8;
const FULL = 24;

const FORCED = { __proto__: null, '': BASIC, true: BASIC, 1: BASIC, 2: EXTENDED, 3: FULL };
/** The first pattern that TERM matches decides. */
const TERMINALS = [
  [/truecolor|^(?:mosh|terminator|xterm-kitty|rxvt-unicode-24bit)$/i, FULL],
  [/^xterm-256/, EXTENDED],
  [/ansi|color|linux|direct|^(?:con\d*x\d|rxvt|screen|xterm|vt100|vt220)/i, BASIC],
  [/^(?:eterm|cons25|console|cygwin|dtterm|gnome|hurd|jfbterm|konsole|kterm|mlterm|putty|st)$/i, BASIC],
];

let warnedOfConflict = false;

const isSet = (value) => value !== undefined && value !== '';

function forcedDepth(env) {
  const depth = FORCED[env.FORCE_COLOR] ?? NONE;
  const ignored = ['NODE_DISABLE_COLORS', 'NO_COLOR'].filter((name) => isSet(env[name]));
  if (depth !== NONE && ignored.length > 0 && !warnedOfConflict) {
    warnedOfConflict = true;
    process.emitWarning(`The '${ignored.join("' and '")}' env is ignored due to the 'FORCE_COLOR' env being set.`);
  }
  return depth;
}

/** Undefined outside a build service. */
function serviceDepth(env) {
  const hasAny = (...names) => names.some((name) => name in env);
  if ('TF_BUILD' in env && 'AGENT_NAME' in env) return BASIC;
  if ('CI' in env) {
    if (hasAny('CIRCLECI', 'GITEA_ACTIONS', 'GITHUB_ACTIONS')) return FULL;
    return hasAny('APPVEYOR', 'BUILDKITE', 'DRONE', 'GITLAB_CI', 'TRAVIS') || env.CI_NAME === 'codeship'
      ? EXTENDED
      : NONE;
  }
  if ('TEAMCITY_VERSION' in env) return Number.parseFloat(env.TEAMCITY_VERSION) >= 9.1 ? BASIC : NONE;
}

function terminalDepth({ TERM = '', TERM_PROGRAM: program, TERM_PROGRAM_VERSION: version, COLORTERM }) {
  if (program === 'iTerm.app') return Number.parseInt(version, 10) >= 3 ? FULL : EXTENDED;
  if (program === 'Apple_Terminal') return EXTENDED;
  if (['HyperTerm', 'MacTerm'].includes(program) || ['truecolor', '24bit'].includes(COLORTERM)) return FULL;
  return (
    TERMINALS.find(([pattern]) => TERM.search(/** @type {RegExp} */ (pattern)) >= 0)?.[1] ?? (COLORTERM ? BASIC : NONE)
  );
}

/** @type {(env?: any) => any} */
function getColorDepth(env = process.env) {
  if (env.FORCE_COLOR !== undefined) return forcedDepth(env);
  if (isSet(env.NODE_DISABLE_COLORS) || isSet(env.NO_COLOR) || env.TERM === 'dumb') return NONE;
  return env.TMUX ? FULL : (serviceDepth(env) ?? terminalDepth(env));
}

/** @type {(count?: any, env?: any) => boolean} */
function hasColors(count, env) {
  if (env === undefined && (count === undefined || (typeof count === 'object' && count !== null)))
    [count, env] = [16, count];
  validateInteger(count, 'count', 2);
  return count <= 2 ** getColorDepth(env);
}

module.exports = { getColorDepth, hasColors };
