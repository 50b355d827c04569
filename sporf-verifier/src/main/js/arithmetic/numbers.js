// Public numbers as bytes, and back.

import { toHex } from '../wire/text.js';

/** @import { Bytes } from '../wire/bytes.js' */

/** @param {Bytes} bytes big-endian */
export function toBigInt(bytes) {
  return BigInt(`0x0${toHex(bytes)}`);
}

/**
 * @param {bigint} value
 * @param {number} width
 */
export function toBytes(value, width) {
  return Uint8Array.from({ length: width }, (_, i) => Number(BigInt.asUintN(8, value >> BigInt(8 * (width - 1 - i)))));
}
