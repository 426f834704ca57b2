// The `crypto` binding. Numbers are big-endian bytes, results are Buffers, and `hash` is a place in `hashNames`.

type NativeHash = Native<'hash'>;
type NativeCipher = Native<'cipher'>;
type NativeEcKey = Native<'ec key'>;
type NativeRsaKey = Native<'rsa key'>;

/** A Buffer, hex, base64 or base64url. */
type DigestForm = 0 | 1 | 2 | 3;

/** n and e, and for a private key also d, p, q, dp, dq and qi. */
type RsaParts = Uint8Array[];

interface Bindings {
  crypto: {
    randomFill(target: Bytes): void;
    randomUuid(): string;
    /** In constant time. */
    equal(one: Bytes, other: Bytes): boolean;
    /** Where each DER element's content starts and ends, up to the first malformed element. */
    splitDer(bytes: Bytes): number[];

    hashNames: string[];
    hashSizes: number[];
    hashNew(hash: number): NativeHash;
    hmacNew(hash: number, key: Bytes | string): NativeHash;
    hashCopy(state: NativeHash): NativeHash;
    hashUpdate(state: NativeHash, data: Bytes | string): void;
    /** Leaves the state as it was. */
    hashFinish(state: NativeHash, length: number, form: DigestForm): any;
    hashOnce(hash: number, data: Bytes | string, length: number, form: DigestForm): any;

    pbkdf2: Blocking<[hash: number, password: Bytes, salt: Bytes, rounds: number, length: number], any>;
    hkdf(hash: number, key: Bytes, salt: Bytes, info: Bytes, length: number): any;
    scrypt: Blocking<[password: Bytes, salt: Bytes, logN: number, r: number, p: number, length: number], any>;
    /** `costs` are the memory in KiB, the passes and the lanes. */
    argon2: Blocking<
      [
        variant: string,
        message: Bytes,
        nonce: Bytes,
        secret: Bytes,
        associated: Bytes,
        costs: number[],
        length: number,
      ],
      any
    >;

    cipherNew(mode: string, key: Bytes, iv: Bytes, encrypts: boolean): NativeCipher;
    /** False unless the mode is authenticated and has had no text yet. */
    cipherAssociate(cipher: NativeCipher, data: Bytes): boolean;
    /** Only makes a decryption quicker: the caller still compares the tags. */
    cipherExpect(cipher: NativeCipher, tag: Bytes): void;
    /** A block mode takes whole blocks only. */
    cipherUpdate(cipher: NativeCipher, data: Bytes | string): any;
    /** Call once. */
    cipherTag(cipher: NativeCipher): any;
    /** `data` is a text followed by its tag, or by room for it. Undefined if it is not authentic. */
    ccm(key: Bytes, nonce: Bytes, associated: Bytes, data: Bytes, tagLength: number, encrypts: boolean): any;
    keyWrap(key: Bytes, data: Bytes, padded: boolean, wraps: boolean): any;

    ecGenerate(curve: string): any;
    /** These three give undefined for a scalar out of range or a point off the curve. */
    ecPublic(curve: string, scalar: Bytes): any;
    ecConvert(curve: string, point: Bytes, compresses: boolean): any;
    ecAgree(curve: string, scalar: Bytes, point: Bytes): any;
    ecKey(curve: string, scalar: Bytes, point: Bytes): NativeEcKey;
    /** A signature is r, then s. */
    ecSign: Blocking<[key: NativeEcKey, hash: number, data: Bytes, isDigest: boolean], any>;
    ecVerify: Blocking<
      [curve: string, point: Bytes, hash: number, data: Bytes, isDigest: boolean, signature: Bytes],
      boolean
    >;
    edPublic(seed: Bytes): any;
    edSign: Blocking<[seed: Bytes, message: Bytes], any>;
    edVerify: Blocking<[point: Bytes, message: Bytes, signature: Bytes], boolean>;
    /** Without a point, gives the public key. Undefined for a point of low order. */
    x25519(scalar: Bytes, point?: Bytes): any;

    rsaKey(parts: RsaParts): NativeRsaKey;
    rsaGenerate: Blocking<[bits: number, exponent: number], RsaParts>;
    /** PSS if there is a salt length; otherwise PKCS #1 v1.5, with `prefix` before the digest. */
    rsaSign: Blocking<
      [key: NativeRsaKey, hash: number, data: Bytes, isDigest: boolean, prefix: Bytes, salt: number | undefined],
      any
    >;
    /** A negative salt length accepts any. */
    rsaVerify: Blocking<
      [
        key: NativeRsaKey,
        hash: number,
        data: Bytes,
        isDigest: boolean,
        prefix: Bytes,
        salt: number | undefined,
        signature: Bytes,
      ],
      boolean
    >;
    rsaOaep: Blocking<[key: NativeRsaKey, data: Bytes, encrypts: boolean, hash: number, label: Bytes], any>;
    rsaPkcs1(key: NativeRsaKey, data: Bytes, encrypts: boolean): any;
    rsaRaw(key: NativeRsaKey, data: Bytes, isPublic: boolean): any;

    /** Undefined if the modulus is even. */
    modPow(base: Bytes, exponent: Bytes, modulus: Bytes): any;
    isPrime: Blocking<[candidate: Bytes, safe: boolean], boolean>;
    /** Unless `step` is empty, the prime leaves `remainder` when divided by it. */
    generatePrime: Blocking<[bits: number, safe: boolean, step: Bytes, remainder: Bytes], any>;
  };
}
