// The `intl` binding. Times are milliseconds since 1970, and offsets are seconds east of UTC.

interface Bindings {
  intl: {
    /** `options` has the bits from web/intl/collator.js. Returns -1, 0 or 1. */
    compare(left: string, right: string, options: number): number;
    /** Where each segment starts, and then the text's length. */
    boundaries(text: string, granularity: string): number[];
    findZone(name: string): object | undefined;
    /** The same object until `TZ` changes. */
    localZone(): object;
    zoneIds(): string[];
    zoneId(zone: object): string | undefined;
    /** English names with their offsets and start times, the most recent first. An empty one is none. */
    zoneNames(zone: object): [offset: number, start: number, name: string][];
    zoneOffset(zone: object, time: number): number;
  };
}
