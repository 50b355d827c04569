import { toBigInt } from '../arithmetic/numbers.js';
import { contents, INTEGER, notDer, SEQUENCE } from '../quote/der.js';

/** @import { Bytes } from '../wire/bytes.js' */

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
