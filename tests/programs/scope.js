// What the generator knows at one position of a program.

/**
 * A variable's `type` is what it probably holds: 'any', 'number', 'string', 'object', 'array', 'function' or 'class'.
 * @typedef {{ name: string, type: string, isConstant?: boolean, isCounter?: boolean }} Variable
 */

class Scope {
  /** @type {Variable[]} */
  variables = [];
  /** @type {{ name: string, isLoop: boolean }[]} */
  labels = [];
  privateNames = [];
  privateTargets = [];
  /** How many more levels of statements and of expressions may nest. */
  statementDepth = 4;
  expressionDepth = 3;
  isStrict = false;
  canAwait = false;
  canYield = false;
  canReturn = false;
  canBreak = false;
  canContinue = false;
  hasArguments = false;
  hasNewTarget = false;
  hasSuper = false;
  hasThis = false;

  constructor(random) {
    this.random = random;
    /** Shared by all scopes of a program. */
    this.totals = { nameCount: 0, statementCount: 0 };
  }

  /** A nested scope, whose declarations do not reach this one. */
  derive(changes) {
    return Object.assign(Object.create(Scope.prototype), this, changes);
  }

  /** The scope of a nested function, static block or evaluated text, which no jump can leave. */
  deriveFunction(changes) {
    const barrier = {
      labels: [],
      canAwait: false,
      canYield: false,
      canReturn: false,
      canBreak: false,
      canContinue: false,
    };
    return this.derive({ ...barrier, statementDepth: this.statementDepth - 1, ...changes });
  }

  createName(prefix) {
    return `${prefix}${this.totals.nameCount++}`;
  }

  /** Adds a variable and returns its name. */
  declare(prefix, type, attributes) {
    const variable = { name: this.createName(prefix), type, ...attributes };
    this.variables = [...this.variables, variable];
    return variable.name;
  }

  /** A variable that satisfies `predicate`, probably a recent one, or undefined. */
  pickVariable(predicate) {
    const matches = this.variables.filter(predicate);
    return this.random.pick(this.random.chance(0.6) ? matches.slice(-3) : matches);
  }
}

module.exports = { Scope };
