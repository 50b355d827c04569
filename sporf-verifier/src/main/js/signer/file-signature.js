// The signature that the kernel copies from a file's security.ima attribute into its entry.

import { parseHex } from '../wire/text.js';

/**
 * @import { LogEntry } from '../measurement/log-reader.js'
 * @import { Bytes } from '../wire/bytes.js'
 */

/**
 * @typedef {object} FileSignature
 * @property {string} digestInfo what precedes such a digest in an RSA signature, in hex
 * @property {Bytes} digest the entry's own
 * @property {Bytes} value
 */

// The header: type, version, hash, four bytes of key id, and the value's big-endian length.
const HEADER_BYTES = 9;
const DIGITAL_SIGNATURE = 3;
const VERSION = 2;

/** By the kernel's number for each. */
const HASHES = new Map([
  [4, { prefix: 'sha256:', length: 32, digestInfo: '3031300d060960864801650304020105000420' }],
  [5, { prefix: 'sha384:', length: 48, digestInfo: '3041300d060960864801650304020205000430' }],
  [6, { prefix: 'sha512:', length: 64, digestInfo: '3051300d060960864801650304020305000440' }],
]);

/**
 * @param {LogEntry} entry not a violation
 * @returns {FileSignature | undefined} undefined unless its third field is a signature of a kind that counts
 */
export function fileSignatureOf({ digest, thirdField: field }) {
  if (!field || field.length < HEADER_BYTES || field[0] !== DIGITAL_SIGNATURE || field[1] !== VERSION) {
    return undefined;
  }
  const hash = HASHES.get(field[2]);
  if (!hash || !digest.startsWith(hash.prefix) || 256 * field[7] + field[8] !== field.length - HEADER_BYTES) {
    return undefined;
  }
  const hex = digest.slice(hash.prefix.length);
  // The kernel lists zeros for a file that it could not read, and anyone can make an ECDSA signature of zero.
  if (hex.length !== 2 * hash.length || !/^0*[1-9a-f][0-9a-f]*$/.test(hex)) {
    return undefined;
  }
  return { digestInfo: hash.digestInfo, digest: parseHex(hex, hash.length), value: field.subarray(HEADER_BYTES) };
}
