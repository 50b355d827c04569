// Arithmetic on public values only: none of it takes constant time.

import { contents, INTEGER, notDer, SEQUENCE } from '../quote/der.js';
import { toHex } from '../wire/text.js';

/** @import { Bytes } from '../wire/bytes.js' */

/** @param {Bytes} bytes big-endian */
export function toBigInt(bytes) {
  return BigInt(`0x0${toHex(bytes)}`);
}

/**
 * Reads a DER sequence of two integers that are not negative, as an RSA key and an ECDSA signature both are.
 *
 * @param {Bytes} der
 */
export function readPair(der) {
  return contents(contents(der, SEQUENCE)[0], INTEGER, INTEGER).map((digits) => {
    const isPadded = digits[0] === 0 && digits[1] < 0x80;
    if (digits.length === 0 || digits[0] >= 0x80 || isPadded) {
      throw notDer();
    }
    return toBigInt(digits);
  });
}

/**
 * @param {bigint} base
 * @param {bigint} exponent
 * @param {bigint} modulus
 */
export function modPow(base, exponent, modulus) {
  let result = 1n;
  for (const bit of exponent.toString(2)) {
    result = (result * result) % modulus;
    if (bit === '1') {
      result = (result * base) % modulus;
    }
  }
  return result;
}
