// The family that signs documents. Each reads its public key and then C, and returns the check of pi.

import { modPow } from '../arithmetic/modular.js';
import { toBigInt } from '../arithmetic/numbers.js';
import { concat, equal } from '../wire/bytes.js';
import { demand } from './fields.js';
import { mgf } from './mgf.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Fields } from './fields.js'
 * @import { Profile } from './profile.js'
 * @typedef {(profile: Profile, publicKey: Fields, vk: Fields) => (m: Bytes, signature: Fields) => void} OneTimeScheme
 */

const NOT_OPENED = 'does not open the commitment';
const ID_LENGTH = 16;
const CHAIN_END = 15;

/** @type {OneTimeScheme} */
export function hashChains({ digestLength }, _publicKey, vk) {
  const commitment = vk.bytes('C', ID_LENGTH + digestLength);
  const id = commitment.subarray(0, ID_LENGTH);
  return (m, signature) => {
    const ends = digitsOf(m).map((digit, chain) => {
      let link = signature.bytes('pi', digestLength);
      for (let j = digit; j < CHAIN_END; j++) {
        link = mgf(digestLength, 'chain', id, Uint8Array.of(chain), Uint8Array.of(j), link);
      }
      return link;
    });
    demand(equal(concat(id, mgf(digestLength, 'ots', id, ...ends)), commitment), 'pi', NOT_OPENED);
  };
}

/**
 * The checksum falls when a digit rises, so that nobody can sign by hashing every chain further.
 *
 * @param {Bytes} m
 */
function digitsOf(m) {
  const digits = [...m].flatMap((byte) => [byte >> 4, byte & 0xf]);
  const checksum = digits.reduce((sum, digit) => sum + CHAIN_END - digit, 0);
  return [...digits, checksum >> 8, (checksum >> 4) & 0xf, checksum & 0xf];
}

/**
 * DL and DL2: `C = mG + r·Y1 + s·Y2`.
 *
 * @param {1 | 2} trapdoors
 * @returns {OneTimeScheme}
 */
export function dl(trapdoors) {
  return ({ group }, publicKey, vk) => {
    const bases = ['Y1', 'Y2'].slice(0, trapdoors).map((name) => group.read(publicKey, name));
    const commitment = group.read(vk, 'C');
    return (m, signature) => {
      const openings = ['r', 's'].slice(0, trapdoors).map((name) => signature.below(name, group.order));
      demand(group.isSum(commitment, [group.generator, ...bases], [toBigInt(m), ...openings]), 'pi', NOT_OPENED);
    };
  };
}

/**
 * RSA and RSA2: `C = U1^m · U2^s · r^E`.
 *
 * @param {1 | 2} trapdoors
 * @returns {OneTimeScheme}
 */
export function rsa(trapdoors) {
  return ({ modulusBits, exponentBits }, publicKey, vk) => {
    const n = publicKey.odd('the second N', modulusBits);
    const E = publicKey.odd('the second E', exponentBits);
    const U1 = publicKey.unit('U1', n);
    const U2 = trapdoors === 2 ? publicKey.unit('U2', n) : 1n;
    const commitment = vk.unit('C', n);
    return (m, signature) => {
      const r = signature.positiveBelow('r', n);
      const s = trapdoors === 2 ? signature.below('s', E) : 0n;
      const opened = modPow(U1, toBigInt(m), n) * modPow(U2, s, n) * modPow(r, E, n);
      demand(opened % n === commitment, 'pi', NOT_OPENED);
    };
  };
}
