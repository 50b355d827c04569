// The tree of RFC 9162, section 2.1, and the protocol's leaves.

import { equal, str, u64 } from '../wire/bytes.js';
import { malformed } from '../wire/rejection.js';
import { HASH_LENGTH, sha256 } from '../wire/sha256.js';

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

/**
 * Each leaf's path, in ascending order. This proves nothing: a path is checked like any other.
 *
 * @param {number} size
 * @param {number[]} leaves
 * @param {Bytes} hashes from left to right, of those leaves and of the largest subtrees that hold none of them
 * @returns {Inclusion[]}
 */
export function pathsOf(size, leaves, hashes) {
  /** @type {Inclusion[]} */
  const all = [...new Set(leaves)].sort((one, other) => one - other).map((index) => ({ index, path: [] }));
  if (!(all[all.length - 1]?.index < size)) {
    throw malformed(`the seal's tree of ${size} leaves does not hold those asked for`);
  }
  let used = 0;
  /** @type {(from: number, to: number, under: Inclusion[]) => Bytes} */
  const node = (from, to, under) => {
    if (under.length === 0 || to - from === 1) {
      return hashes.subarray(used, (used += HASH_LENGTH));
    }
    let width = 1;
    while (2 * width < to - from) {
      width *= 2;
    }
    const middle = from + width;
    const left = node(from, middle, under.filter(({ index }) => index < middle));
    const right = node(middle, to, under.filter(({ index }) => index >= middle));
    under.forEach(({ index, path }) => path.push(index < middle ? right : left));
    return sha256([NODE], left, right);
  };
  node(0, size, all);
  if (used !== hashes.length) {
    throw malformed(`the seal has too ${used > hashes.length ? 'few' : 'many'} hashes`);
  }
  return all;
}
