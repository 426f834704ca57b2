// Intl.Segmenter.

const { MATCHERS, match } = require('web/intl/locales');
const { chooser, service, strict, tag } = require('web/intl/options');
const { boundaries } = internalBinding('intl');

const choose = chooser('Intl.Segmenter');
let wordLike;

/** A text and where its segments start, which is found when it is first needed. */
class Division {
  #starts;

  constructor(input, granularity) {
    this.input = input;
    this.granularity = granularity;
  }

  get starts() {
    return (this.#starts ??= boundaries(this.input, this.granularity));
  }

  segment(number) {
    const { input, starts } = this;
    const index = starts[number];
    const segment = input.slice(index, starts[number + 1]);
    if (this.granularity !== 'word') return { segment, index, input };
    wordLike ??= /[\p{L}\p{Nd}\p{Nl}]|\p{Pc}{2}/u;
    return { segment, index, input, isWordLike: wordLike.test(segment) };
  }
}

class SegmentIterator {
  #division;
  #last;
  #next = 0;

  constructor(division) {
    this.#division = division;
    this.#last = division.starts.length - 1;
  }

  next() {
    if (this.#next === this.#last) return { value: undefined, done: true };
    return { value: this.#division.segment(this.#next++), done: false };
  }
}
Object.setPrototypeOf(SegmentIterator.prototype, Iterator.prototype);
tag(SegmentIterator.prototype, 'Segmenter String Iterator');

class Segments {
  #division;

  constructor(division) {
    this.#division = division;
  }

  containing(position) {
    const { starts, input } = this.#division;
    const index = Math.trunc(+position) || 0;
    if (index < 0 || index >= input.length) return undefined;
    let low = 0;
    for (let high = starts.length - 1; high - low > 1;) {
      const middle = (low + high) >>> 1;
      if (starts[middle] <= index) low = middle;
      else high = middle;
    }
    return this.#division.segment(low);
  }

  [Symbol.iterator]() {
    return new SegmentIterator(this.#division);
  }
}
delete Segments.prototype.constructor;
delete SegmentIterator.prototype.constructor;

class Segmenter {
  #settings;

  constructor(locales = undefined, options = undefined) {
    const locale = match(locales).name;
    options = strict(options);
    choose(options, 'localeMatcher', MATCHERS);
    const granularity = choose(options, 'granularity', ['grapheme', 'word', 'sentence'], 'grapheme');
    this.#settings = { locale, granularity };
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  segment(text) {
    const { granularity } = this.#settings;
    return new Segments(new Division(`${text}`, granularity));
  }
}

module.exports = { Segmenter: service(Segmenter) };
