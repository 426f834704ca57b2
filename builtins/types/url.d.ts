/** A URL's text, then the offsets in it that separate its components. */
type UrlParts = [
  href: string,
  protocolEnd: number,
  usernameStart: number,
  usernameEnd: number,
  hostStart: number,
  hostnameEnd: number,
  hostEnd: number,
  pathStart: number,
  pathEnd: number,
  searchEnd: number,
];

interface Bindings {
  url: {
    /** Undefined if the input or the base is not a URL. */
    parse(input: string, base?: string): UrlParts | undefined;
    /** Applies the setter of that name, which ignores a value that does not fit. */
    update(href: string, component: string, value: string): UrlParts | undefined;
    origin(href: string): string;
    /** A host as the URL parser writes it, or the empty string. */
    domainToAscii(domain: string): string;
    domainToUnicode(domain: string): string;
    /** IDNA alone, with no further check of the host. */
    idnaToAscii(domain: string): string;
    /** Percent-encodes a file's path. */
    encodePath(path: string): string;
    /** Names and values in turn, from the first `limit` fields of a form-encoded text. */
    parseQuery(text: string, limit?: number): string[];
    serializeQuery(namesAndValues: string[]): string;
    percentDecode(text: string): any;
    punycodeEncode(text: string): string | undefined;
    punycodeDecode(text: string): string | undefined;
  };
}
