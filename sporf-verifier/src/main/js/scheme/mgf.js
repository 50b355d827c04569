import { concat, str, u64 } from '../wire/bytes.js';
import { sha256 } from '../wire/sha256.js';

/** @import { Bytes } from '../wire/bytes.js' */

/**
 * `H_k`: the first bytes of MGF1-SHA-256 over `enc(label, fields)`.
 *
 * @param {number} length
 * @param {string} label
 * @param {Bytes[]} fields
 */
export function mgf(length, label, ...fields) {
  const seed = concat(str(label), ...fields.map(str));
  const blocks = Array.from({ length: Math.ceil(length / 32) }, (_, counter) => sha256(seed, u64(counter).subarray(4)));
  return concat(...blocks).subarray(0, length);
}
