// Takes test events to the chosen reporters, or, in a process that `mote --test` started, to its parent.

const options = require('internal/options');
const { createCodedError } = require('internal/errors');
const { print } = require('internal/stdio');

/** Starts an event in a child's standard output, where the tests' own printing goes too. */
const MARK = '\x1e\x1etest-event:';

function packError(error, depth = 0) {
  const { inspect } = require('internal/inspect');
  if (!(error instanceof Error) || depth > 4) {
    const isPlain = error === null || ['string', 'boolean'].includes(typeof error) || Number.isFinite(error);
    return isPlain ? { value: error } : { shown: inspect(error) };
  }
  const fields = [
    ...new Set(['name', 'message', 'stack', ...Object.keys(error), ...('cause' in error ? ['cause'] : [])]),
  ];
  return { shown: inspect(error), fields: fields.map((key) => [key, packError(error[key], depth + 1)]) };
}

/** An error comes back with its fields, and every object prints as it did in the child. */
function unpackError({ value, shown, fields }) {
  if (shown === undefined || shown === 'undefined') return value;
  const result = Object.defineProperty(fields ? new Error() : {}, Symbol.for('nodejs.util.inspect.custom'), {
    value: () => shown,
  });
  for (const [key, packed] of fields ?? []) result[key] = unpackError(packed);
  return result;
}

function encode({ type, data }) {
  const details = data.details?.error ? { ...data.details, error: packError(data.details.error) } : data.details;
  const message = data.message === undefined ? undefined : String(data.message);
  // The payload of a log event keeps its types, as in a structured clone.
  const payload =
    data.data === undefined ? undefined : require('node/v8/serialize').serialize(data.data).toString('base64');
  return `${MARK}${JSON.stringify({ type, data: { ...data, details, message, data: payload } })}\n`;
}

/** @type {(json: string) => any} */
function decode(json) {
  const event = JSON.parse(json);
  const { details, data: payload } = event.data;
  if (event.type === 'test:log')
    event.data.data =
      payload && require('node/v8/serialize').deserialize(require('node/buffer').Buffer.from(payload, 'base64'));
  if (details?.error) details.error = unpackError(details.error);
  return event;
}

/** A reporter of mote's own needs no streams, so it also works while the process exits. */
function ownReporter(create, destination) {
  const fd = { stdout: 1, stderr: 2 }[destination];
  const { wantsColors } = require('internal/inspect/colors');
  const mayBeColored = fd && (internalBinding('process').isTerminal(fd) || process.env.FORCE_COLOR !== undefined);
  const format = create(Boolean(mayBeColored) && wantsColors(process[destination]));
  const file = fd ? undefined : require('node/fs').openSync(destination, 'w');
  const write = (text) => text && (fd ? print(fd, text) : require('node/fs').appendFileSync(file, text));
  return { send: (event) => write(format(event)), close: () => write(format(null)) };
}

function moduleReporter(specifier, destination) {
  const events = new (require('node/stream').PassThrough)({ objectMode: true });
  const isStandard = destination === 'stdout' || destination === 'stderr';
  const done = (async () => {
    const loaded = await require('internal/esm/loader').importDynamically(specifier);
    let reporter = loaded.default ?? loaded;
    if (reporter.prototype && Object.hasOwn(reporter.prototype, 'constructor')) reporter = new reporter();
    const target = isStandard ? process[destination] : require('node/fs').createWriteStream(destination);
    await require('node/stream').promises.pipeline(events, reporter, target, { end: !isStandard });
  })().catch((error) => {
    print(2, `${require('internal/inspect').inspect(error)}\n`);
    process.exit(7);
  });
  return { send: (event) => events.write(event), close: () => events.end() && done };
}

/**
 * @param {boolean} isChild
 * @returns {{ send(event: any): void, close(): Promise<unknown> | undefined }}
 */
function openReport(isChild) {
  if (isChild) return { send: (event) => print(1, encode(event)), close: () => undefined };
  const names =
    options.testReporter?.length || options.testReporterDestination?.length ? options.testReporter : ['spec'];
  const destinations = options.testReporterDestination?.length ? options.testReporterDestination : ['stdout'];
  if (names.length !== destinations.length) {
    throw createCodedError(
      'ERR_INVALID_ARG_VALUE',
      '--test-reporter',
      names,
      "must match the number of specified '--test-reporter-destination'",
    );
  }
  const formats = require('node/test/formats');
  const reporters = names.map((name, i) =>
    Object.hasOwn(formats, name) ? ownReporter(formats[name], destinations[i]) : moduleReporter(name, destinations[i]),
  );
  let isOpen = true;
  return {
    send(event) {
      if (isOpen) for (const reporter of reporters) reporter.send(event);
    },
    close() {
      isOpen = false;
      return Promise.all(reporters.map((reporter) => reporter.close()));
    },
  };
}

module.exports = { MARK, decode, openReport };
