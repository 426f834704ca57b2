// The report formats. Each makes a function from an event, or null after the last, to the text that it adds.

const { inspect } = require('internal/inspect');

const GREEN = 32;
const RED = 31;
const YELLOW = 33;
const BLUE = 34;
const GRAY = 90;

const painter = (colors) => (code, text) => (colors ? `\x1b[${code}m${text}\x1b[39m` : text);
const indent = (text, margin) => margin + text.replaceAll('\n', `\n${margin}`);
const causeOf = (error) => (error.code === 'ERR_TEST_FAILURE' ? error.cause : error);
const isResult = (event) => event?.type === 'test:pass' || event?.type === 'test:fail';
const isMessage = (type) => type === 'test:diagnostic' || type === 'test:log';
const isOwnFailure = ({ details: { error } }) => error && error.failureType !== 'subtestsFailed';

const interruptions = ({ tests }) => tests.map(({ name }) => `Interrupted while running: ${name}`);

/** The flag that a result carries, if any: its usual word, and the reason that was given. */
function remarkOf({ skip, todo, expectFailure }) {
  const flag = skip || todo || expectFailure;
  if (!flag) return undefined;
  return { word: skip ? 'SKIP' : todo ? 'TODO' : 'EXPECTED FAILURE', reason: typeof flag === 'string' ? flag : '' };
}

function resultLine(result, paint) {
  const { name, skip, todo, details } = result;
  const remark = remarkOf(result);
  const title = `${name} ${paint(GRAY, `(${details.duration_ms}ms)`)}${remark ? ` # ${remark.reason || remark.word}` : ''}`;
  if (skip) return paint(GRAY, `﹣ ${title}`);
  if (!details.error) return paint(GREEN, `✔ ${title}`);
  return todo ? paint(YELLOW, `⚠ ${title}`) : paint(RED, `✖ ${title}`);
}

function failureText(result, colors) {
  const shown = inspect(causeOf(result.details.error), { colors, breakLength: Infinity });
  return `${resultLine(result, painter(colors))}\n${indent(shown, '  ')}\n`;
}

/** @type {(colors: boolean) => (event: any) => string} */
function spec(colors) {
  const paint = painter(colors);
  const failures = [];
  /** Tests that have started, whose heading is due only if a subtest reports before they do. */
  const unheaded = [];
  const margin = ({ nesting }) => '  '.repeat(nesting);

  const closing = () => {
    if (failures.length === 0) return '';
    const where = ({ file, line, column }) =>
      file ? `test at ${require('node/path').relative('', file)}:${line}:${column}\n` : '';
    const each = failures.map((result) => where(result) + failureText(result, colors));
    return `\n${paint(RED, '✖ failing tests:')}\n\n${each.join('\n')}`;
  };

  return (event) => {
    if (event === null) return closing();
    const { type, data } = event;
    if (type === 'test:start') unheaded.push(data);
    if (type === 'test:stdout' || type === 'test:stderr') return data.message;
    if (isMessage(type)) return `${paint(BLUE, `${margin(data)}ℹ ${data.message}`)}\n`;
    if (type === 'test:interrupted')
      return interruptions(data)
        .map((line) => `${paint(YELLOW, `⚠ ${line}`)}\n`)
        .join('');
    if (!isResult(event)) return '';
    if (isOwnFailure(data)) failures.push(data);
    const headings = unheaded
      .splice(0)
      .slice(0, -1)
      .map((parent) => `${margin(parent)}▶ ${parent.name}\n`);
    return `${headings.join('')}${margin(data)}${resultLine(data, paint)}\n`;
  };
}

/** @type {(colors: boolean) => (event: any) => string} */
function dot(colors) {
  const paint = painter(colors);
  const failures = [];
  const width = Math.max(process.stdout.columns ?? 20, 20);
  let count = 0;
  return (event) => {
    if (event === null) {
      const each = failures.map((result) => failureText(result, colors));
      return failures.length === 0 ? '\n' : `\n\n${paint(RED, 'Failed tests:')}\n\n${each.join('')}`;
    }
    if (!isResult(event)) return '';
    if (event.type === 'test:fail') failures.push(event.data);
    return (event.type === 'test:pass' ? paint(GREEN, '.') : paint(RED, 'X')) + (++count % width === 0 ? '\n' : '');
  };
}

const escapeTap = (text) =>
  String(text)
    .replace(/[\\#]/g, '\\$&')
    .replace(/[\b\f\t\n\r]/g, (c) => JSON.stringify(c).slice(1, -1));

function yamlField([key, value]) {
  const text = typeof value === 'string' ? value : inspect(value, { breakLength: Infinity });
  if (text.includes('\n') || key === 'stack') return `${key}: |-\n${indent(text, '  ')}`;
  const isScalar = typeof value === 'number' || typeof value === 'boolean' || value === null;
  return `${key}: ${isScalar ? text : `'${text.replaceAll("'", "''")}'`}`;
}

function tapDetails({ details: { duration_ms, type, error }, file, line, column }) {
  const fields = { duration_ms, type };
  if (error) {
    const cause = causeOf(error);
    const {
      name,
      code = error.code,
      expected,
      actual,
      operator,
      stack,
    } = cause instanceof Error ? /** @type {any} */ (cause) : {};
    const frames = stack?.match?.(/(?<=\n {4}at ).*/g)?.join('\n');
    Object.assign(fields, { location: file && `${file}:${line}:${column}`, failureType: error.failureType });
    Object.assign(fields, { error: cause?.message ?? error.message, code, name: name === 'Error' ? undefined : name });
    Object.assign(fields, { expected, actual, operator, stack: frames });
  }
  return [
    '---',
    ...Object.entries(fields)
      .filter(([, value]) => value !== undefined)
      .map(yamlField),
    '...',
  ].join('\n');
}

function tapLines({ type, data }) {
  if (type === 'test:start') return `# Subtest: ${escapeTap(data.name)}`;
  if (type === 'test:plan') return `1..${data.count}`;
  if (isMessage(type)) return `# ${escapeTap(data.message)}`;
  if (type === 'test:stdout' || type === 'test:stderr') return `# ${escapeTap(data.message.trimEnd())}`;
  if (type === 'test:interrupted')
    return interruptions(data)
      .map((line) => `# ${escapeTap(line)}`)
      .join('\n');
  if (!isResult({ type })) return '';
  const remark = remarkOf(data);
  const directive = remark ? ` # ${remark.word} ${escapeTap(remark.reason)}`.trimEnd() : '';
  const verdict = `${type === 'test:pass' ? 'ok' : 'not ok'} ${data.testNumber} - ${escapeTap(data.name)}${directive}`;
  return `${verdict}\n${indent(tapDetails(data), '  ')}`;
}

/** @type {() => (event: any) => string} */
function tap() {
  let header = 'TAP version 13\n';
  return (event) => {
    const lines = event === null ? '' : tapLines(event);
    const text = header + (lines && `${indent(lines, '    '.repeat(event.data.nesting ?? 0))}\n`);
    header = '';
    return text;
  };
}

const escapeXml = (text) =>
  String(text)
    .replace(/[&<>"\n]/g, (c) => `&#${c.charCodeAt(0)};`)
    .replace(/[\0-\x08\x0b\x0c\x0e-\x1f]/g, '\ufffd');

function element(name, attributes, children = []) {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const start = `<${name}${given.map(([key, value]) => ` ${key}="${escapeXml(value)}"`).join('')}`;
  return children.length === 0 ? `${start}/>` : `${start}>\n${indent(children.join('\n'), '\t')}\n</${name}>`;
}

function junitElement(result, children) {
  const { name, file, skip, todo, details } = result;
  const time = (details.duration_ms / 1000).toFixed(6);
  const { error } = details;
  const count = (matches) => children.filter((child) => matches(child.result)).length;
  if (children.length > 0) {
    const counts = {
      tests: children.length,
      failures: count((one) => one.details.error),
      skipped: count((one) => one.skip || one.todo),
    };
    return element(
      'testsuite',
      { name, time, ...counts, timestamp: new Date(Date.now() - details.duration_ms).toISOString() },
      children.map(({ xml }) => xml),
    );
  }
  const inside = [];
  if (skip || todo) inside.push(element('skipped', { type: skip ? 'skipped' : 'todo', message: skip || todo }));
  if (error)
    inside.push(
      element('failure', { type: error.failureType, message: error.message }, [escapeXml(inspect(causeOf(error)))]),
    );
  return element('testcase', { name, time, classname: result.classname ?? 'test', file }, inside);
}

/** @type {() => (event: any) => string} */
function junit() {
  /** The finished tests at each depth that still wait for their parent. */
  const levels = [[]];
  return (event) => {
    if (event === null)
      return `<?xml version="1.0" encoding="utf-8"?>\n${element(
        'testsuites',
        {},
        levels[0].map(({ xml }) => xml),
      )}\n`;
    if (event.type === 'test:log' || (event.type === 'test:diagnostic' && event.data.nesting === 0))
      levels[0].push({ xml: `<!-- ${escapeXml(event.data.message).replace(/-(?=-)/g, '&#45;')} -->` });
    if (!isResult(event)) return '';
    const { data: result } = event;
    const xml = junitElement(result, levels[result.nesting + 1]?.splice(0) ?? []);
    (levels[result.nesting] ??= []).push({ result, xml });
    return '';
  };
}

module.exports = { spec, dot, tap, junit };
