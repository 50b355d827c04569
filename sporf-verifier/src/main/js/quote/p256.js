// ECDSA P-256 with SHA-256, for signing keys and attestation keys alike.

/** @import { Bytes } from '../wire/bytes.js' */

/** The scheme's name in RFC 9421's registry. */
export const ECDSA_P256 = 'ecdsa-p256-sha256';
export const WIDTH = 32;

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/**
 * @param {Bytes} point
 * @returns {Promise<CryptoKey | undefined>} undefined unless the point is on the curve
 */
export async function importPoint(point) {
  if (point.length !== 1 + WIDTH && point.length !== 1 + 2 * WIDTH) {
    return undefined;
  }
  return crypto.subtle.importKey('raw', point, ALGORITHM, false, ['verify']).catch(() => undefined);
}

/**
 * @param {CryptoKey} key
 * @param {Bytes} message
 * @param {Bytes} signature r ‖ s
 */
export async function verifies(key, message, signature) {
  return signature.length === 2 * WIDTH && crypto.subtle.verify(ALGORITHM, key, signature, message);
}
