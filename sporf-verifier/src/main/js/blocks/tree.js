// A file's tree as a mirror stores it: tiers of hashes, of which each tile has its root in the tier above.

import { concat, equal } from '../wire/bytes.js';
import { HASH_LENGTH, sha256 } from '../wire/sha256.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Sources } from './sources.js'
 */

const LEAF = 0;
const NODE = 1;
const BLOCK = 6;
const TILE_WIDTH = 256;
const KEPT_TILES = 128;

/**
 * On WebCrypto, which is faster for this much and leaves the page's thread free.
 *
 * @param {Uint8Array} block
 */
export async function blockLeafHash(block) {
  return new Uint8Array(await crypto.subtle.digest('SHA-256', concat([LEAF, BLOCK], block)));
}

/** @param {Bytes} joined */
export function splitHashes(joined) {
  const length = joined.length / HASH_LENGTH;
  return Array.from({ length }, (_, i) => joined.slice(i * HASH_LENGTH, (i + 1) * HASH_LENGTH));
}

/** Fetched a tile at a time, and verified downwards from the signed root. */
export class RemoteTree {
  #root;
  #leaves;
  #sources;
  /** @type {Map<number, Promise<Bytes[]>>} by their offsets */
  #tiles = new Map();

  /**
   * @param {Bytes} root
   * @param {number} leaves
   * @param {Sources} sources
   */
  constructor(root, leaves, sources) {
    this.#root = root;
    this.#leaves = leaves;
    this.#sources = sources;
  }

  /** @param {number} index */
  leaf(index) {
    return this.#hash({ start: 0, count: this.#leaves }, index);
  }

  /**
   * @param {{ start: number, count: number }} tier counted in hashes
   * @param {number} index
   * @returns {Promise<Bytes>}
   */
  async #hash({ start, count }, index) {
    if (count === 1) {
      return this.#root;
    }
    const tile = Math.floor(index / TILE_WIDTH);
    const offset = (start + tile * TILE_WIDTH) * HASH_LENGTH;
    const length = Math.min(TILE_WIDTH, count - tile * TILE_WIDTH) * HASH_LENGTH;
    const hashes = await this.#shared(offset, async () => {
      const above = await this.#hash({ start: start + count, count: Math.ceil(count / TILE_WIDTH) }, tile);
      const isRight = (/** @type {Bytes} */ bytes) => equal(rootOf(splitHashes(bytes)), above);
      return splitHashes(await this.#sources.read(`the tile at byte ${offset} of the tree`, offset, length, isRight));
    });
    return hashes[index % TILE_WIDTH];
  }

  /**
   * @param {number} offset
   * @param {() => Promise<Bytes[]>} load
   */
  #shared(offset, load) {
    let tile = this.#tiles.get(offset);
    if (!tile) {
      if (this.#tiles.size >= KEPT_TILES) {
        this.#tiles.clear();
      }
      tile = load();
      this.#tiles.set(offset, tile);
      tile.catch(() => this.#tiles.delete(offset));
    }
    return tile;
  }
}

/**
 * @param {Bytes[]} hashes
 * @returns {Bytes}
 */
function rootOf(hashes) {
  if (hashes.length === 1) {
    return hashes[0];
  }
  const split = 2 ** (31 - Math.clz32(hashes.length - 1));
  return sha256([NODE], rootOf(hashes.slice(0, split)), rootOf(hashes.slice(split)));
}
