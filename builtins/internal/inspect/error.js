// The text of an error: its stack, with the class named, repeated frames folded and mote's own frames dimmed.

const { classOf } = internalBinding('types');

const FIRST_FRAME = '\n    at';

/** Reads a property whose getter may throw. */
function peek(error, key) {
  try {
    return error[key];
  } catch {
    return undefined;
  }
}

function stackOf(printer, error, level) {
  const stack = peek(error, 'stack');
  if (stack && typeof stack === 'string') return stack;
  let header;
  try {
    header = Error.prototype.toString.call(error);
  } catch {
    header = Object.prototype.toString.call(error);
  }
  if (!stack) return header;
  printer.ancestors.push(error);
  printer.indent += 4;
  const shown = printer.value(stack, level);
  printer.indent -= 4;
  printer.ancestors.pop();
  return `${header}\n    ${shown}`;
}

/** Makes the stack's first word tell the error's class, where it is a subclass that kept its parent's name. */
function nameClass(stack, subject) {
  const name = peek(subject.value, 'name') ?? 'Error';
  if (subject.className === null) {
    const lost = /^[A-Z][\w ()[\]-]+(?=:|\n {4}at)|^\w*Error$/.exec(stack)?.[0];
    return lost ? subject.title('Error') + stack.slice(lost.length) : stack;
  }
  const title = subject.title('Error');
  if (typeof name !== 'string') return stack.replace(String(name), (shown) => `${shown} [${title}]`);
  const opensWithName = stack.startsWith(name) && [undefined, ':', '\n'].includes(stack[name.length]);
  if (!opensWithName || !name.endsWith('Error')) return stack;
  return (title.includes(name) ? title : `${title} [${name}]`) + stack.slice(name.length);
}

/** Folds the first run of more than three frames that the cause's stack has too. */
function foldSharedFrames(printer, frames, cause, level) {
  if (classOf(cause) !== 'Error' && !(cause instanceof Error)) return;
  const stack = stackOf(printer, cause, level);
  if (!stack.includes(FIRST_FRAME)) return;
  const others = stack.slice(stack.indexOf(FIRST_FRAME) + 1).split('\n');
  for (let start = 0; start < frames.length - 3; start++) {
    const otherStart = others.indexOf(frames[start]);
    if (otherStart === -1) continue;
    let run = 1;
    while (start + run < frames.length && frames[start + run] === others[otherStart + run]) run++;
    if (run <= 3) continue;
    const notice = `    ... ${run - 2} lines matching cause stack trace ...`;
    frames.splice(start + 1, run - 2, printer.style(notice, 'undefined'));
    return;
  }
}

function workingFolder() {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}

/** Dims built-in frames and the working folder, and underlines packages. */
function colorFrame(style, frame, folder) {
  if (/^ {4}at (?:[^/\\(]+ \(|)node:.+:\d+:\d+\)?$/.test(frame)) return style(frame, 'undefined');
  const marked = frame.replace(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+/g, (name) => style(name, 'module'));
  let start = folder === undefined ? -1 : marked.indexOf(`${folder}/`);
  if (start === -1) return marked;
  const end = start + folder.length + 1;
  if (marked.endsWith('file://', start)) start -= 7;
  const isEnclosed = marked[start - 1] === '(' && marked.endsWith(')');
  if (isEnclosed) start--;
  const rest = isEnclosed ? marked.slice(end, -1) + style(')', 'undefined') : marked.slice(end);
  return marked.slice(0, start) + style(marked.slice(start, end), 'undefined') + rest;
}

/**
 * Returns the error's text, and edits `subject.keys`: drops what the text repeats, adds `cause` and `errors`.
 * @param {any} subject
 * @returns {string}
 */
function describe(subject) {
  const { printer, value: error, level } = subject;
  const original = stackOf(printer, error, level);
  if (!printer.options.showHidden) {
    subject.keys = subject.keys.filter((key) => {
      if (key !== 'name' && key !== 'message' && key !== 'stack') return true;
      const text = peek(error, key);
      return typeof text === 'string' ? !original.includes(text) : key !== 'stack';
    });
  }
  const { keys } = subject;
  for (const key of subject.className === 'SuppressedError' ? ['cause', 'error', 'suppressed'] : ['cause']) {
    if (Object.hasOwn(error, key) && !keys.includes(key)) keys.push(key);
  }
  if (Object.hasOwn(error, 'errors') && Array.isArray(peek(error, 'errors')) && !keys.includes('errors')) {
    keys.push('errors');
  }

  let text = nameClass(original, subject);
  const message = peek(error, 'message');
  const messageAt = typeof message === 'string' ? text.indexOf(message) : -1;
  const framesAt = text.indexOf(FIRST_FRAME, messageAt > 0 ? messageAt + message.length : 0);
  if (framesAt === -1) {
    text = `[${text}]`;
  } else {
    let frames = text.slice(framesAt + 1).split('\n');
    foldSharedFrames(printer, frames, peek(error, 'cause'), level);
    if (printer.options.colors) {
      const folder = workingFolder();
      frames = frames.map((frame) => colorFrame(printer.style, frame, folder));
    }
    text = `${text.slice(0, framesAt)}\n${frames.join('\n')}`;
  }
  return printer.indent === 0 ? text : text.replaceAll('\n', `\n${' '.repeat(printer.indent)}`);
}

module.exports = { describe };
