// A vendor's key, which signs a digest that is already computed.

import { P256, P384, readPoint } from '../arithmetic/curve.js';
import { modPow } from '../arithmetic/modular.js';
import { toBigInt } from '../arithmetic/numbers.js';
import { BIT_STRING, contents, SEQUENCE } from '../quote/der.js';
import { malformed } from '../wire/rejection.js';
import { toHex } from '../wire/text.js';
import { readPair } from './der-pair.js';
import { verifies } from './ecdsa.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Curve } from '../arithmetic/curve.js'
 * @import { FileSignature } from './file-signature.js'
 * @typedef {(signature: FileSignature) => boolean} SignerKey whether the key made this signature
 */

// What an AlgorithmIdentifier holds. Each key is taken in one encoding only, so that every verifier reads the same.
const RSA = '06092a864886f70d0101010500';
const CURVES = new Map([
  ['06072a8648ce3d020106082a8648ce3d030107', P256],
  ['06072a8648ce3d020106052b81040022', P384],
]);

const MIN_RSA_BITS = 2048;
const MAX_RSA_BITS = 8192;
const EXPONENT_LIMIT = 2n ** 64n;

/**
 * @param {Bytes} spki a DER SubjectPublicKeyInfo
 * @returns {SignerKey}
 */
export function parseSignerKey(spki) {
  const [algorithm, bits] = inDer(() => contents(contents(spki, SEQUENCE)[0], SEQUENCE, BIT_STRING));
  const curve = CURVES.get(toHex(algorithm));
  if (bits[0] !== 0) {
    throw refused('not in DER');
  } else if (curve) {
    return readEcdsa(curve, bits.subarray(1));
  } else if (toHex(algorithm) === RSA) {
    return readRsa(bits.subarray(1));
  }
  throw refused('of another kind');
}

/**
 * @param {Curve} curve
 * @param {Bytes} encoded
 * @returns {SignerKey}
 */
function readEcdsa(curve, encoded) {
  const point = readPoint(curve, encoded);
  if (!point) {
    throw refused('not an uncompressed point on its curve');
  }
  return ({ digest, value }) => verifies(curve, point, digest, value);
}

/**
 * @param {Bytes} der
 * @returns {SignerKey}
 */
function readRsa(der) {
  const [modulus, exponent] = inDer(() => readPair(der));
  const bits = modulus.toString(2).length;
  if (bits < MIN_RSA_BITS || bits > MAX_RSA_BITS) {
    throw refused(`RSA with ${bits} bits`);
  }
  // Under an exponent of 1 anyone can sign.
  if (modulus % 2n === 0n || exponent % 2n === 0n || exponent === 1n || exponent >= EXPONENT_LIMIT) {
    throw refused('not a valid RSA key');
  }
  const width = Math.ceil(bits / 8);
  return (signature) => {
    const value = signature.value.length === width ? toBigInt(signature.value) : modulus;
    return value < modulus && modPow(value, exponent, modulus) === padded(signature, width);
  };
}

/**
 * The one block that PKCS #1 v1.5 allows. Comparing with it leaves no padding to parse.
 *
 * @param {FileSignature} signature
 * @param {number} width
 */
function padded({ digestInfo, digest }, width) {
  const end = `00${digestInfo}${toHex(digest)}`;
  return BigInt(`0x0001${end.padStart(2 * (width - 2), 'f')}`);
}

/**
 * @template T
 * @param {() => T} read
 */
function inDer(read) {
  try {
    return read();
  } catch {
    throw malformed("the signer's key is not a valid DER SubjectPublicKeyInfo");
  }
}

/** @param {string} what */
function refused(what) {
  return malformed(
    `the signer's key is ${what}; only RSA of 2048 to 8192 bits and ECDSA on P-256 or P-384 are accepted`,
  );
}
