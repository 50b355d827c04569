/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const ENCODER = new TextEncoder();

/** @param {readonly ArrayLike<number>[]} parts */
export function concat(...parts) {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/**
 * @param {Bytes} one
 * @param {Bytes} other
 */
export function equal(one, other) {
  return one.length === other.length && one.every((byte, i) => byte === other[i]);
}

/** @param {Bytes} bytes */
export function withoutLeadingZeros(bytes) {
  const first = bytes.findIndex((byte) => byte !== 0);
  return bytes.subarray(first < 0 ? bytes.length : first);
}

/**
 * Half of a surrogate pair becomes a question mark, as it does on the server.
 *
 * @param {string} text
 */
export function utf8(text) {
  return ENCODER.encode(text.replace(/\p{Surrogate}/gu, '?'));
}

/** @param {string} text with one character for each byte */
export function latin1(text) {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    bytes[i] = text.charCodeAt(i);
  }
  return bytes;
}

/**
 * The protocol's `u64`.
 *
 * @param {number} value
 */
export function u64(value) {
  const bytes = new Uint8Array(8);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(value));
  return bytes;
}

/**
 * The protocol's `str`.
 *
 * @param {Bytes | string} value
 */
export function str(value) {
  const bytes = typeof value === 'string' ? utf8(value) : value;
  return concat(u64(bytes.length).subarray(4), bytes);
}
