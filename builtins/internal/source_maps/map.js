// module.SourceMap.

const { validateObject } = require('internal/validators');
const { decodeMappings } = internalBinding('stack');

/** The numbers of one segment, as `decodeMappings` lays them out. */
const FIELDS = 6;

const isAfter = (line, column, otherLine, otherColumn) =>
  line > otherLine || (line === otherLine && column > otherColumn);

/** The index of the last of `count` places, in order, that `isPast` does not hold for. */
function lastBefore(count, isPast) {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low - 1;
}

function readSection({ offset, map }) {
  const { buffer, byteOffset, byteLength } = decodeMappings(`${map.mappings ?? ''}`);
  const rows = new Int32Array(buffer, byteOffset, byteLength / 4);
  return { line: offset.line, column: offset.column, rows, sources: map.sources ?? [], names: map.names ?? [] };
}

const copy = (payload) => JSON.parse(JSON.stringify(payload));

class SourceMap {
  #payload;
  #lineLengths;
  #sections;

  /**
   * @param {any} payload
   * @param {{ lineLengths?: number[] }} [options]
   */
  constructor(payload, { lineLengths } = {}) {
    validateObject(payload, 'payload');
    this.#payload = copy(payload);
    this.#lineLengths = lineLengths?.slice();
    this.#sections = (this.#payload.sections ?? [{ offset: { line: 0, column: 0 }, map: this.#payload }]).map(
      readSection,
    );
  }

  get payload() {
    return copy(this.#payload);
  }

  get lineLengths() {
    return this.#lineLengths?.slice();
  }

  /**
   * The segment that covers a place in the generated code. Both count from 0.
   * @param {number} lineOffset
   * @param {number} columnOffset
   * @returns {Record<string, any>}
   */
  findEntry(lineOffset, columnOffset) {
    const sections = this.#sections;
    const section =
      sections[
        lastBefore(sections.length, (i) => isAfter(sections[i].line, sections[i].column, lineOffset, columnOffset))
      ];
    if (section === undefined) return {};
    const { rows } = section;
    const lineOf = (i) => section.line + rows[i * FIELDS];
    const columnOf = (i) => rows[i * FIELDS + 1] + (rows[i * FIELDS] === 0 ? section.column : 0);
    const index = lastBefore(rows.length / FIELDS, (i) => isAfter(lineOf(i), columnOf(i), lineOffset, columnOffset));
    if (index < 0) return {};
    const [source, line, column, name] = rows.subarray(index * FIELDS + 2, (index + 1) * FIELDS);
    return {
      generatedLine: lineOf(index),
      generatedColumn: columnOf(index),
      originalSource: section.sources[source],
      originalLine: source < 0 ? undefined : line,
      originalColumn: source < 0 ? undefined : column,
      name: section.names[name],
    };
  }

  /**
   * The place in the original for one in a stack trace. Both count from 1.
   * @param {number} lineNumber
   * @param {number} columnNumber
   */
  findOrigin(lineNumber, columnNumber) {
    const entry = this.findEntry(lineNumber - 1, columnNumber - 1);
    if (entry.originalSource === undefined) return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: entry.originalLine + lineNumber - entry.generatedLine,
      columnNumber: entry.originalColumn + columnNumber - entry.generatedColumn,
    };
  }
}

module.exports = { SourceMap };
