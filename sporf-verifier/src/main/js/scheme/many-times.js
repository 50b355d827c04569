// The family that signs one-time verification keys. Each reads its public key, and returns the check of sigma.

import { byteLength, modInverse, modPow } from '../arithmetic/modular.js';
import { toBigInt, toBytes } from '../arithmetic/numbers.js';
import { demand } from './fields.js';
import { mgf } from './mgf.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Fields } from './fields.js'
 * @import { Profile } from './profile.js'
 * @typedef {(profile: Profile, publicKey: Fields) => (vk: Bytes, signature: Fields) => void} ManyTimesScheme
 */

/** @type {ManyTimesScheme} */
export function ghr({ modulusBits, ghrExponentLength }, publicKey) {
  const n = publicKey.odd('N', modulusBits);
  const y = publicKey.unit('y', n);
  const isShort = 8 * ghrExponentLength < modulusBits;
  return (vk, signature) => {
    const c = signature.bytes('c', 2);
    demand(isShort || toBigInt(c) === 0n, 'c', 'is not zero');
    const z = signature.positiveBelow('z', n);
    const topBit = 1n << BigInt(8 * ghrExponentLength - 1);
    const e = toBigInt(mgf(ghrExponentLength, 'ghr', vk, c)) | topBit | 1n;
    demand(modPow(z, e, n) === y, 'sigma', 'does not sign the key');
  };
}

/** @type {ManyTimesScheme} */
export function cramerShoup({ modulusBits, digestLength, exponentBits }, publicKey) {
  const n = publicKey.odd('N', modulusBits);
  const h = publicKey.unit('h', n);
  const x = publicKey.unit('x', n);
  const E = publicKey.odd('E', exponentBits);
  const hInverse = /** @type {bigint} */ (modInverse(h, n));
  return (vk, signature) => {
    const e = signature.odd('e', exponentBits);
    demand(e !== E, 'e', 'is E');
    const z = signature.positiveBelow('z', n);
    const w = signature.positiveBelow('w', n);
    const a = (modPow(w, E, n) * modPow(hInverse, toBigInt(mgf(digestLength, 'cs1', vk)), n)) % n;
    const T = (x * modPow(h, toBigInt(mgf(digestLength, 'cs2', toBytes(a, byteLength(n)))), n)) % n;
    demand(modPow(z, e, n) === T, 'sigma', 'does not sign the key');
  };
}
