// Step 4, once the key proof's epoch has been checked.

import { parts } from '../parts/parts.js';
import { includes, keyLeafHash } from '../proof/merkle.js';
import { ECDSA_P256, importPoint, verifies, WIDTH } from '../quote/p256.js';
import { Rejection } from '../wire/rejection.js';
import { sha256 } from '../wire/sha256.js';
import { printable } from '../wire/text.js';

/**
 * @import { KeyLeaf } from '../proof/merkle.js'
 * @import { KeyProof, ListedKey } from '../proof/proofs.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { CheckedEpoch } from './epoch.js'
 */

const UNCOMPRESSED = 4;

/**
 * The key is listed, and its path holds.
 *
 * @param {KeyProof} proof
 * @param {CheckedEpoch} epoch the proof's
 * @param {string} keyId
 */
export function findKey(proof, epoch, keyId) {
  for (const listed of proof.keys) {
    const key = listed.id === keyId && proveKey(listed, epoch);
    if (key) {
      return key;
    }
  }
  throw new Rejection(
    'not-included',
    `the key proof does not show the key ${printable(keyId)} to be in the quoted tree. ` +
      "The proof was changed on the way, or the key is not that machine's",
  );
}

/**
 * The key, if its path holds.
 *
 * @param {ListedKey} listed
 * @param {CheckedEpoch} epoch
 */
export function proveKey(listed, epoch) {
  return includes(epoch.tree, listed, keyLeafHash(listed)) ? new ProvedKey(listed, epoch) : undefined;
}

/** A key that a checked epoch includes. It is imported once. */
export class ProvedKey {
  /** @type {Promise<CryptoKey | undefined> | undefined} */
  #imported;

  /**
   * @param {KeyLeaf} leaf
   * @param {CheckedEpoch} epoch
   */
  constructor(leaf, epoch) {
    this.leaf = leaf;
    this.epoch = epoch;
  }

  /** Its scheme is allowed by the policy that its epoch has passed. */
  requireAllowedScheme() {
    if (!this.epoch.policy.schemes.includes(this.leaf.alg)) {
      throw new Rejection(
        'scheme-not-allowed',
        `the key's scheme, ${printable(this.leaf.alg)}, is not in the policy's schemes. ` +
          'Add it there, or change sporf.keys.scheme on the server',
      );
    }
    return this;
  }

  /**
   * @param {Bytes} base
   * @param {Bytes} signature
   */
  async verifies(base, signature) {
    const { alg, publicKey } = this.leaf;
    const check = alg !== ECDSA_P256 && (await parts.schemes()).readVerificationKey(alg, publicKey);
    if (check) {
      check(sha256(base), signature);
      return true;
    }
    const key = await (this.#imported ??= importKey(this.leaf));
    if (!key) {
      throw new Rejection(
        'bad-signature',
        'the signature cannot be checked: its key is invalid, or this verifier does not know the scheme ' +
          printable(this.leaf.alg),
      );
    }
    return verifies(key, base, signature);
  }
}

/** @param {KeyLeaf} leaf */
async function importKey({ alg, publicKey }) {
  const isKnown = alg === ECDSA_P256 && publicKey.length === 1 + 2 * WIDTH && publicKey[0] === UNCOMPRESSED;
  return isKnown ? importPoint(publicKey) : undefined;
}
