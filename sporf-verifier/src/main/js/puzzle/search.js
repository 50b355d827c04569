// The trials of Aura's puzzle. All that the solver's thread loads is this and the hash.

import { concat } from '../wire/bytes.js';
import { HASH_LENGTH, sha256Into } from '../wire/sha256.js';

/** @import { Bytes } from '../wire/bytes.js' */

/**
 * @typedef {{ prefix: Bytes, bits: number }} Task the fields before `X`, and how many zero bits to start with
 * @typedef {Task & { from: number, count: number }} Batch
 */

/** `X` with its length, and then MGF1's counter. */
const SUFFIX = [0, 0, 0, 8, ...new Uint8Array(8 + 4)];

/**
 * The least `X` of the batch that solves the task, if there is one.
 *
 * @param {Batch} batch
 */
export function search({ prefix, bits, from, count }) {
  const input = concat(prefix, SUFFIX);
  const field = new DataView(input.buffer, prefix.length + 4);
  const hash = new Uint8Array(HASH_LENGTH);
  const start = new DataView(hash.buffer);
  for (let x = from; x < from + count; x++) {
    field.setUint32(0, x / 2 ** 32);
    field.setUint32(4, x);
    sha256Into(hash, 0, input, 0, input.length);
    if (Math.clz32(start.getUint32(0)) >= bits) {
      return x;
    }
  }
  return undefined;
}
