// The paper's ten schemes, as two families that compose.

import { Fields } from './fields.js';
import { cramerShoup, ghr } from './many-times.js';
import { mgf } from './mgf.js';
import { dl, hashChains, rsa } from './one-time.js';
import { DEFAULT, PAPER } from './profile.js';

/** @import { Bytes } from '../wire/bytes.js' */

const MANY_TIMES = new Map(Object.entries({ ghr, cs: cramerShoup }));
const ONE_TIME = new Map(Object.entries({ ots: hashChains, dl: dl(1), dl2: dl(2), rsa: rsa(1), rsa2: rsa(2) }));

/**
 * Reads a one-time verification key. It and the check that it returns throw a `Rejection` that names what is wrong.
 * A signature proves nothing unless a quote covers the whole of the key.
 *
 * @param {string} alg
 * @param {Bytes} vk
 * @returns {((document: Bytes, signature: Bytes) => void) | undefined} undefined if the scheme is none of the ten
 */
export function readVerificationKey(alg, vk) {
  const [, first, second, suffix] = /^(\w+)-(\w+)(-1024)?$/.exec(alg) ?? [];
  const manyTimes = MANY_TIMES.get(first);
  const oneTime = ONE_TIME.get(second);
  if (!manyTimes || !oneTime) {
    return undefined;
  }
  const profile = suffix ? PAPER : DEFAULT;
  const fields = new Fields(vk, 'prefixed');
  fields.expect('the scheme', `${first}-${second}`);
  fields.expect('the profile', profile.label);
  const publicKey = fields.nested('the public key');
  const checkSigma = manyTimes(profile, publicKey);
  const checkPi = oneTime(profile, publicKey, fields);
  publicKey.end('the public key');
  fields.end('the verification key');

  return (document, signature) => {
    const rest = new Fields(signature, 'joined');
    checkSigma(vk, rest);
    checkPi(mgf(profile.digestLength, 'msg', vk, document), rest);
    rest.end('the signature');
  };
}
