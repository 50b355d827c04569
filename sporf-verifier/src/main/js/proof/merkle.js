// The tree of RFC 9162, section 2.1, and the protocol's leaves.

import { equal, str, u64 } from '../wire/bytes.js';
import { sha256 } from '../wire/sha256.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @typedef {{ index: number, path: Bytes[] }} Inclusion
 * @typedef {{ id: string, alg: string, publicKey: Bytes, notAfter: number }} KeyLeaf
 */

const LEAF = 0;
const NODE = 1;
const LEAF_TYPE = { key: 1, response: 2, nonce: 3, staticTree: 4, staticFile: 5, event: 7 };

/** @param {KeyLeaf} key */
export function keyLeafHash({ id, alg, publicKey, notAfter }) {
  return sha256([LEAF, LEAF_TYPE.key], str(id), str(alg), str(publicKey), u64(notAfter));
}

/**
 * @param {Bytes} base
 * @param {Bytes} signature
 */
export function responseLeafHash(base, signature) {
  return sha256([LEAF, LEAF_TYPE.response], sha256(base), signature);
}

/**
 * @param {Bytes} base
 * @param {Bytes} signature
 */
export function eventLeafHash(base, signature) {
  return sha256([LEAF, LEAF_TYPE.event], sha256(base), signature);
}

/** @param {{ size: number, root: Bytes, currentAt: number }} tree */
export function staticTreeLeafHash({ size, root, currentAt }) {
  return sha256([LEAF, LEAF_TYPE.staticTree], u64(size), root, u64(currentAt));
}

/**
 * @param {string} path
 * @param {string} type
 * @param {Bytes} digest of the content
 */
export function staticFileLeafHash(path, type, digest) {
  return sha256([LEAF, LEAF_TYPE.staticFile], str(path), str(type), digest);
}

/** @param {Bytes} nonce */
export function nonceLeafHash(nonce) {
  return sha256([LEAF, LEAF_TYPE.nonce], nonce);
}

/**
 * Whether a path takes a leaf to the tree's root. Indexes may exceed 32 bits, so they are halved and not shifted.
 *
 * @param {{ size: number, root: Bytes }} tree
 * @param {Inclusion} inclusion
 * @param {Bytes} leafHash
 */
export function includes({ size, root }, { index, path }, leafHash) {
  if (index >= size) {
    return false;
  }
  let node = leafHash;
  let used = 0;
  for (let at = index, last = size - 1; last > 0; at = Math.floor(at / 2), last = Math.floor(last / 2)) {
    const isRightChild = at % 2 === 1;
    if (!isRightChild && at === last) {
      continue; // The last node of an uneven level moves up as it is.
    }
    const sibling = path[used++];
    if (!sibling) {
      return false;
    }
    node = isRightChild ? sha256([NODE], sibling, node) : sha256([NODE], node, sibling);
  }
  return used === path.length && equal(node, root);
}
