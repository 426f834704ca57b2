// Statements aimed at the engine's fast paths. Each runs the same instructions repeatedly while their operands change.

const { createList, expression, statement, syntax } = require('./fragments');
const { guardStatement } = require('./statements');
const values = require('./values');

const { splitWords } = values;

/** Replaces each `$name` in `template` with an element of `choices[name]`. */
const fillTemplate = (random, template, choices) =>
  template.replaceAll(/\$([a-z]+)/g, (_, name) => fillTemplate(random, random.pick(choices[name]), choices));

const splitLines = (text) => text.trim().split(/\s*\n\s*/);

const CONSTANTS = {
  arithmetic: values.ARITHMETIC_OPERATORS,
  comparison: values.COMPARISON_OPERATORS,
  equality: values.EQUALITY_OPERATORS,
  logical: values.LOGICAL_OPERATORS,
  field: values.FIELD_NAMES,
  integer: values.INTEGERS,
  small: values.SMALL_INTEGERS,
  key: values.KEYS,
  number: values.NUMBERS,
  oddball: values.ODDBALLS,
  operand: values.OPERANDS,
  primitive: values.PRIMITIVES,
  string: values.STRINGS,
  type: values.TYPE_NAMES,
  typed: values.TYPED_ARRAYS,
  index: splitWords('0 1 2 3 4 7'),
};

/** A list of `min` to `max` guarded statements from `choices.step`. */
function generateSteps(random, min, max, choices) {
  const generateStep = () => guardStatement(fillTemplate(random, '$step', { ...CONSTANTS, ...choices }));
  return createList(random.repeat(min, max, generateStep));
}

const pickDirective = (random) => random.pick(['', "'use strict';"]);

/** The sequences of fusion.c. `a` and `b` are parameters, `c` is a local, `d` and `e` are captured. */
const FUSION = {
  variable: splitWords('a a a b b c d e'),
  test: splitLines(`
    $variable
    !$variable
    $variable $comparison $variable
    $variable $comparison $integer
    $variable $equality $string
    $variable $equality $oddball
    $variable.$field
    $variable.$field $equality $oddball
    $variable?.$field $comparison $primitive
    typeof $variable $equality $type
    typeof $variable?.$field $equality $type
    ($variable & $integer)
    ($variable & $variable)
    ($variable $arithmetic $integer)
    ($variable $arithmetic $number)
    ($variable $arithmetic $variable)
    -$variable
    ~$variable
    $variable[$variable]
    $variable[$small]
    $variable[key]
    $variable.length
    $variable.concat?.($variable)
    log($variable)
    ($variable $logical $variable)
    (($test) $logical ($test))
    !($test)`),
  step: splitLines(`
    log($test);
    log($test);
    if ($test) log(1); else log(2);
    log($test ? 1 : 2);
    while ($test) { log(3); break; }
    c = $test; log(c);
    c = $variable.$field; log(c);
    $variable.$field = $oddball; log(a, b);
    $variable.$field = $variable; log(a, b);
    $variable++; log(a, b, c, d, e);
    log($variable--, --$variable);
    $variable += $variable; log(a, b, c, d, e);
    $variable += $primitive; log(a, b, c, d, e);
    $variable $arithmetic= $integer; log(a, b, c, d, e);
    for (let n = 0; n < 2; c++) n++; log(c);
    { const { x = 1 } = $variable; log(x); }
    switch ($variable) { case $integer: log(1); case $string: log(2); break; case $small: case $oddball: log(3); }
    if ($test) return $variable;`),
};

function generateFusionScenario(random) {
  const generateOperands = () =>
    createList(
      random.repeat(2, 4, () => random.pick(values.OPERANDS)),
      ', ',
    );
  return statement`{ ${random.pick(['let', 'var'])} d, e; const key = symbol;
function probe(a, b) { ${pickDirective(random)} ${random.pick(['let', 'var'])} c = b; d = b; e = a;
${generateSteps(random, 2, 5, FUSION)} }
for (const a of [${generateOperands()}]) for (const b of [a, ${generateOperands()}]) log(probe(a, b)); }`;
}

/** Changes to objects and their prototypes, between accesses that have cached the previous state. */
const CACHES = {
  object: splitWords('base middle first second objects[2] objects[3] base middle'),
  holder: splitWords(
    '$object $object $object $object Object.prototype Array.prototype String.prototype Number.prototype',
  ),
  flag: ['true', 'true', 'false'],
  mutation: splitLines(`
    $holder.$field = $primitive
    $holder.$field = function () { return $small; }
    $object[$key] = $primitive
    delete $holder.$field
    delete $object[$key]
    Object.setPrototypeOf($object, $object)
    Object.setPrototypeOf($object, { $field: $primitive })
    Object.setPrototypeOf($object, null)
    Object.setPrototypeOf($object, createProxy({ $field: 1 }))
    Object.setPrototypeOf($object, $typed.of(1))
    Object.defineProperty($holder, '$field', { value: $primitive, writable: $flag, configurable: true })
    Object.defineProperty($object, '$field', { enumerable: $flag, configurable: $flag })
    Object.freeze($object)
    Object.preventExtensions($object)
    Object.assign($object, { z: 1, y: 2, x: 3 })
    objects[3] = Object.create($object)
    objects[2] = new Point($primitive)
    Point.prototype = $object`),
  step: splitLines(`
    $mutation;
    $mutation;
    $mutation;
    Object.defineProperty($holder, '$field', { get() { return log($small); }, set(v) { log(v); }, configurable: true });
    Object.defineProperty($object, '$field', { get() { if (--fuel > 0) $mutation; return 4; }, configurable: true });
    Object.defineProperty($object, '$field', { set(v) { if (--fuel > 0) $mutation; }, configurable: true });
    for (let n = 0; n < 40; n++) $object['k' + n] = n;
    for (let n = 0; n < 40; n++) delete $object['k' + n];`),
};

const ACCESSES = splitLines(`
  log(o.$field, o.$field);
  log(o[$key]);
  log(o.$field ? 1 : 2, o.$field === undefined);
  log(typeof o.$field === 'function' && o.$field());
  o.$field = round; log(o);
  o.$field++; log(o);
  log('$field' in Object(o));
  log(new Point(round));
  logsTraps = false; if (!inheritsFromProxy(o)) for (const key in o) log(key); logsTraps = true;
  { const fresh = Object.create(Object(o)); fresh.$field = 1; fresh.$field = 2; log(fresh); }
  { const { x, ...rest } = o; log(x, rest); }`);

function generateCacheScenario(random) {
  const generateRound = () => syntax`${generateSteps(random, 1, 2, CACHES)}\nobjects.forEach(access);`;
  return statement`{ const base = { x: 1, y() { return 2; } }, middle = Object.create(base); let round = 0;
function Point(x) { this.x = x; this.y = 0; } Point.prototype = middle;
const first = new Point(1), second = new Point(2);
const objects = [first, second, Object.create(middle), [1], ${random.pick(['middle', "'text'", '5', 'Point'])}];
function access(o) { ${pickDirective(random)} round++;\n${generateSteps(random, 1, 3, { step: ACCESSES })} }
objects.forEach(access);\n${createList(random.repeat(2, 5, generateRound))}
for (const { prototype } of [Object, Array, String, Number]) for (const key of 'xyz') delete prototype[key]; }`;
}

/** Uses of `arguments`, most of which do not need the object. */
const ARGUMENTS = splitLines(`
  log(arguments.length);
  log(arguments[$key]);
  log(arguments[$index], a, b);
  log(arguments[a]);
  for (let n = 0; n < arguments.length; n++) log(arguments[n]);
  log.apply(this, arguments);
  log(...arguments);
  log(Array.prototype.slice.call(arguments, 1));
  ({ apply(self, list) { list[0] = 9; } }).apply(this, arguments); log(a);
  arguments[$index] = $primitive; log(a, b);
  arguments.length = $index;
  delete arguments[$index];
  a = $primitive; log(arguments[0]);
  b++; log(arguments[1]);
  a += 'x'; log(arguments[0]);
  [a, b] = [b, a];
  for (a in { k: 1 }); log(arguments[0]);
  (() => { b = 8; })();
  log((() => arguments[0])());
  eval('a = 6');
  Object.defineProperty(arguments, $index, { writable: false });
  Object.freeze(arguments);
  log(arguments === arguments, typeof arguments, arguments);
  log(typeof arguments.callee);`);

function generateArgumentsScenario(random) {
  const parameters = random.pick(['a, b', 'a, b', 'a, b', 'a, b = 2', 'a, ...b', 'a, b, c']);
  const directive = /[=.]/.test(parameters) ? '' : pickDirective(random);
  const isGenerator = random.chance(0.25);
  const generateCall = () => {
    const call = expression`probe(${random.repeat(0, 4, () => random.pick(values.PRIMITIVES)).join(', ')})`;
    return isGenerator ? statement`log([...${call}]);` : statement`${call};`;
  };
  return statement`{ const probe = function${isGenerator ? '*' : ''} (${parameters}) { ${directive}
${isGenerator ? 'yield 1;' : ''}${generateSteps(random, 1, 5, { step: ARGUMENTS })} };
${createList(random.repeat(2, 3, generateCall))} }`;
}

/** Appends, which may be done in place only if nothing else refers to the string. */
const APPENDS = {
  target: splitWords('a b local captured holder.x holder.y list[0] this.z'),
  tail: ['$string', '$string', '$primitive', '$target.slice(0, 9)', "'w'.repeat(300)", '`${round}`'],
  step: splitLines(`
    $target += $tail;
    $target += $tail;
    $target += $tail;
    $target = $target + $tail;
    log($target += $tail);
    $target = $target;
    local += local;
    saved.push($target);
    keys[$target] = round; log(keys[$target]);
    set.add($target); log(set.has($target), set.size);
    log($target === $target, $target < $target, $target.length);
    $target += ($target = $string);
    $target += createCoercible(() => ($target += 'c', 'd'));
    $target += symbol;
    constant += $tail;
    Object.freeze(holder);
    $target = $target.slice(1);`),
};

function generateAppendScenario(random) {
  return statement`{ let captured = 'c'.repeat(3);
const holder = { x: 'x'.repeat(2), y: '€' }, list = ['l'], saved = [], keys = {}, set = new Set();
(function (a, b) { ${pickDirective(random)} let local = a + b; const constant = b + a;
for (let round = 0; round < 3; round++) {\n${generateSteps(random, 3, 8, APPENDS)} }
log(a, b, local, constant, captured, holder, list, saved, this); }).call({ z: '' }, 'a'.repeat(4), 'b'); }`;
}

/** Arrays with holes and unusual attributes, and the methods that have fast paths. */
const ARRAYS = {
  array: ['a', 'a', 'b'],
  literal: [
    '[]',
    '[1, 2, 3]',
    '[1, , 3, , ]',
    'Array(3)',
    "[0.5, 'a', null, 4, 5]",
    'new (class extends Array {})(1, 2)',
  ],
  mutation: splitLines(`
    $array.push($primitive)
    $array.push(1, 2)
    $array.pop()
    $array.shift()
    $array.unshift($primitive)
    $array.splice($small, $small)
    $array.splice($small, $small, 7, 8)
    $array.reverse()
    $array.fill($primitive, $small)
    $array.copyWithin($small, $small)
    ($array.length = $index)
    ($array[$index] = $primitive)
    ($array[$key] = $primitive)
    ($array[$array.length] = 6)
    delete $array[$index]`),
  step: splitLines(`
    log($mutation, a);
    log($mutation, a);
    log($mutation, a);
    log($mutation, b);
    log($array[$index], $index in $array, $array.at($small));
    log($array.slice($small), $array.concat($array), [...$array, ...$array]);
    log($array.indexOf($primitive), $array.includes(undefined), $array.lastIndexOf(3), $array.join());
    log($array.toReversed(), $array.toSpliced($small, 1), $array.flat(), Array.from($array));
    log($array.slice(createCoercible(() => ($mutation, 1))));
    log($array.splice(createCoercible(() => ($mutation, 1)), 1));
    log($array.includes(undefined, createCoercible(() => ($mutation, 0))));
    log($array.map((v) => (--fuel > 0 && $mutation, v)));
    log($array.filter((v) => (--fuel > 0 && $mutation, v)));
    { let n = 0; for (const v of $array) { log(v); if (++n > 4) break; $mutation; } }
    { const [p, q = $mutation, ...rest] = $array; log(p, q, rest); }
    for (const key in $array) log(key);
    Object.defineProperty($array, $index, { get: () => log('get'), set(v) { log(v); }, configurable: true });
    Object.defineProperty($array, 'length', { writable: false });
    if (Object.keys(a).length > 0) Object.$lock(a);
    Object.setPrototypeOf($array, Object.assign(Object.create(Array.prototype), { $index: 'inherited' }));
    $builtin.prototype[$index] = 'builtin';`),
  lock: splitWords('freeze seal preventExtensions'),
  builtin: splitWords('Array Object'),
};

function generateArrayScenario(random) {
  return statement`{ const a = ${random.pick(ARRAYS.literal)}, b = ${random.pick(ARRAYS.literal)};
(() => { ${pickDirective(random)} for (let round = 0; round < 2; round++) {\n${generateSteps(random, 3, 8, ARRAYS)} } })();
for (let index = 0; index < 8; index++) delete Array.prototype[index], delete Object.prototype[index]; }`;
}

/** A loop over numbers and typed arrays, whose buffer is resized or detached. */
const NUMERIC = {
  variable: splitWords('x y x y n'),
  term: ['$variable', '$variable', '$number', '$small', 'view[n]', 'fixed[n & 1]', '($term $arithmetic $variable)'],
  resize: ['buffer.resize($index * 8)', 'buffer.resize($index * 8)', 'buffer.transfer()'],
  step: splitLines(`
    x = $term $arithmetic $term;
    y $arithmetic= $term;
    x++; y--;
    if ($term $comparison $term) y = -y;
    if (n === $index) x = $primitive;
    view[n] = $term;
    view[$key] = $primitive; log(view[$key], $key in view);
    fixed[n & 1] $arithmetic= $term;
    view[n]++;
    if (n === $index) $resize;
    if (n === $index) view[1] = createCoercible(() => ($resize, 5));
    log(view.length, fixed.length, fixed.byteOffset);
    if (n === $index) for (const v of view) log(v);`),
};

function generateNumericScenario(random) {
  const [viewClass, fixedClass] = random.repeat(2, 2, () => random.pick(values.TYPED_ARRAYS));
  // The views have separate ranges unless one grows: the bits of a stored NaN are not specified.
  const isShared = !`${viewClass}${fixedClass}`.includes('Float');
  return statement`(function (x, y) { const buffer = new ArrayBuffer(32, { maxByteLength: 64 });
const view = new ${viewClass}(buffer), fixed = new ${fixedClass}(${isShared ? 'buffer, 8, 2' : '2'});
for (let n = 0; n < 8; n++) {\n${generateSteps(random, 2, 6, NUMERIC)}\nlog(x, y); }
log(view, fixed); })(${random.pick(values.NUMBERS)}, ${random.pick(values.NUMBERS)});`;
}

function generateScenario(random) {
  return random.weighted([
    [3, () => generateFusionScenario(random)],
    [2, () => generateCacheScenario(random)],
    [1, () => generateArgumentsScenario(random)],
    [1, () => generateAppendScenario(random)],
    [2, () => generateArrayScenario(random)],
    [1, () => generateNumericScenario(random)],
  ]);
}

module.exports = { generateScenario };
