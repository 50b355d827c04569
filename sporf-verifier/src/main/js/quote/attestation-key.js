// The public key that signs a machine's quotes: ECDSA P-256, or RSASSA of 2048 bits and up, with SHA-256.

import { concat, withoutLeadingZeros } from '../wire/bytes.js';
import { malformed } from '../wire/rejection.js';
import { sha256 } from '../wire/sha256.js';
import { toBase64, toHex } from '../wire/text.js';
import { BIT_STRING, contents, elements, INTEGER, notDer, OBJECT_ID, SEQUENCE } from './der.js';
import { importPoint, verifies, WIDTH } from './p256.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { TpmReader } from './tpm-reader.js'
 */

/**
 * @typedef {object} SignatureCheck
 * @property {number} scheme the TPM's identifier of the one scheme that the key may use
 * @property {(message: Bytes, signature: TpmReader) => Promise<boolean>} verifies reads what follows a
 *   TPMT_SIGNATURE's scheme and hash, and checks it
 */

/** @typedef {SignatureCheck & { machine: string }} AttestationKey */

const TPM_ALG = { rsassa: 0x0014, ecdsa: 0x0018 };
const OID = { ecPublicKey: '2a8648ce3d0201', p256: '2a8648ce3d030107', rsa: '2a864886f70d010101' };
const RSA = { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' };
const MIN_RSA_BITS = 2048;
const MAX_RSA_BITS = 16_384;
const MAX_BYTES = 2200;

/**
 * @param {Bytes} spki a DER SubjectPublicKeyInfo
 * @returns {Promise<AttestationKey>}
 */
export async function importAttestationKey(spki) {
  if (spki.length > MAX_BYTES) {
    throw refused(`longer than ${MAX_BYTES} bytes`);
  }
  const [algorithm, bits] = contents(contents(spki, SEQUENCE)[0], SEQUENCE, BIT_STRING);
  const [kind, parameters, extra] = elements(algorithm);
  if (kind?.tag !== OBJECT_ID || extra || bits[0] !== 0) {
    throw notDer();
  }
  const machine = toHex(sha256(spki));
  if (toHex(kind.content) === OID.rsa) {
    return { machine, ...(await importRsa(bits.subarray(1))) };
  } else if (toHex(kind.content) !== OID.ecPublicKey) {
    throw refused('of another kind');
  } else if (parameters?.tag !== OBJECT_ID || toHex(parameters.content) !== OID.p256) {
    throw refused('on another curve');
  }
  return { machine, ...(await importEcdsa(bits.subarray(1))) };
}

/**
 * @param {Bytes} point
 * @returns {Promise<SignatureCheck>}
 */
async function importEcdsa(point) {
  const key = await importPoint(point);
  if (!key) {
    throw malformed('the attestation key is not a point on P-256');
  }
  return {
    scheme: TPM_ALG.ecdsa,
    verifies: (message, signature) => verifies(key, message, concat(scalar(signature), scalar(signature))),
  };
}

/**
 * A TPM may write r and s in any width. One that is too large stays too wide, and fails.
 *
 * @param {TpmReader} signature
 */
function scalar(signature) {
  const digits = withoutLeadingZeros(signature.sized());
  return concat(new Uint8Array(Math.max(0, WIDTH - digits.length)), digits);
}

/**
 * @param {Bytes} der
 * @returns {Promise<SignatureCheck>}
 */
async function importRsa(der) {
  const [modulus, exponent] = contents(contents(der, SEQUENCE)[0], INTEGER, INTEGER).map(withoutLeadingZeros);
  const bits = bitLength(modulus);
  if (bits < MIN_RSA_BITS || bits > MAX_RSA_BITS) {
    throw refused(`RSA with ${bits} bits`);
  }
  const jwk = { kty: 'RSA', n: base64Url(modulus), e: base64Url(exponent) };
  const key = await crypto.subtle.importKey('jwk', jwk, RSA, false, ['verify']).catch(() => undefined);
  // Under an exponent of 1, anyone could sign.
  if (!key || (exponent.length <= 1 && (exponent[0] ?? 0) < 3)) {
    throw malformed('the attestation key is not a valid RSA key');
  }
  return {
    scheme: TPM_ALG.rsassa,
    verifies: async (message, signature) => {
      const value = signature.sized();
      return value.length === modulus.length && crypto.subtle.verify(RSA, key, value, message);
    },
  };
}

/** @param {Bytes} digits without leading zeros */
function bitLength(digits) {
  return digits.length === 0 ? 0 : 8 * (digits.length - 1) + digits[0].toString(2).length;
}

/** @param {Bytes} bytes */
function base64Url(bytes) {
  return toBase64(bytes).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** @param {string} what */
function refused(what) {
  return malformed(`the attestation key is ${what}; only ECDSA P-256 and RSA of 2048 bits and up are accepted`);
}
