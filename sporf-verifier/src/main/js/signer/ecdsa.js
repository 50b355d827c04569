// ECDSA over a digest that is already computed. WebCrypto cannot check that, since it hashes the message itself.

import { sumOfProducts, toAffine } from '../arithmetic/curve.js';
import { modPow } from '../arithmetic/modular.js';
import { toBigInt } from '../arithmetic/numbers.js';
import { readPair } from './der-pair.js';

/**
 * @import { Curve, Point } from '../arithmetic/curve.js'
 * @import { Bytes } from '../wire/bytes.js'
 */

/**
 * @param {Curve} curve
 * @param {Point} key
 * @param {Bytes} digest
 * @param {Bytes} signature in DER
 */
export function verifies(curve, key, digest, signature) {
  const { width, n, g } = curve;
  const [r, s] = readSignature(signature);
  if (r < 1n || r >= n || s < 1n || s >= n) {
    return false;
  }
  const e = toBigInt(digest.subarray(0, width));
  const w = modPow(s, n - 2n, n);
  const point = toAffine(curve, sumOfProducts(curve, [g, key], [(e * w) % n, (r * w) % n]));
  return point !== undefined && point[0] % n === r;
}

/** @param {Bytes} signature */
function readSignature(signature) {
  try {
    return readPair(signature);
  } catch {
    return [0n, 0n];
  }
}
