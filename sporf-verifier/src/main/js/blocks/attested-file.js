import { Outage, SporfError } from '../client/error.js';
import { includes } from '../proof/merkle.js';
import { failed } from '../verifier/verdict.js';
import { equal } from '../wire/bytes.js';
import { malformed, Rejection } from '../wire/rejection.js';
import { HASH_LENGTH } from '../wire/sha256.js';
import { toHex } from '../wire/text.js';
import { blockLength, checkMirrors, readMetadata } from './metadata.js';
import { Sources } from './sources.js';
import { blockLeafHash, RemoteTree, splitHashes } from './tree.js';

/**
 * @import { ProvedResponse } from '../client/response.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Metadata } from './metadata.js'
 * @import { MirrorFault, Transport } from './sources.js'
 */

/**
 * @typedef {object} FileOptions
 * @property {number} [minRevision] an earlier revision is `stale`
 * @property {(string | URL)[]} [mirrors] in place of those that the server lists
 * @property {(fault: MirrorFault) => void} [onFault] is told of each mirror that lies or fails
 * @property {number} [timeout] milliseconds that a mirror may take for one block; 30,000
 * @property {typeof fetch} [fetch] for mirrors. They sign nothing, so it must not be a verifying one
 */

const BLOCKS_AHEAD = 6;

/**
 * The work of the exported `openFile`.
 *
 * @param {ProvedResponse} response from `sporf.fetch`
 * @param {FileOptions & Pick<Transport, 'fetch'>} options
 */
export async function openFile(response, options) {
  const { minRevision = 0, onFault, timeout = 30_000, fetch } = options;
  if (!response?.sporf) {
    throw new TypeError('openFile takes a response from sporf.fetch');
  } else if (!Number.isSafeInteger(minRevision) || !(timeout > 0)) {
    throw new TypeError('minRevision must be a whole number, and timeout a positive one');
  }
  const given = options.mirrors && readMirrors(options.mirrors);
  await response.sporf.sealed;
  return reporting(async () => {
    if (response.status !== 200) {
      throw new Outage(`the server answered ${response.status}, not a file's metadata`);
    }
    const metadata = readMetadata(new Uint8Array(await response.arrayBuffer()));
    if (metadata.revision < minRevision) {
      const detail = `the server offers revision ${metadata.revision}, and at least ${minRevision} is required`;
      throw new Rejection('stale', detail);
    }
    const { origin } = new URL(response.sporf.details.url);
    const mirrors = (given ?? metadata.mirrors).map((url) => (url.startsWith('/') ? origin + url : url));
    return new AttestedFile(metadata, [...new Set(mirrors)], { fetch, timeout, onFault });
  });
}

/** A large file as a sealed response describes it. It gives out only bytes that have verified. */
export class AttestedFile {
  #metadata;
  #content;
  #tree;

  /**
   * @param {Metadata} metadata
   * @param {string[]} mirrors
   * @param {Transport} transport
   */
  constructor(metadata, mirrors, transport) {
    /** @readonly */
    this.contentId = toHex(metadata.contentId);
    /** @readonly */
    this.name = metadata.name;
    /** @readonly */
    this.revision = metadata.revision;
    /** @readonly */
    this.size = metadata.size;
    /** @readonly */
    this.blockSize = metadata.blockSize;
    /** @readonly */
    this.root = toHex(metadata.root);
    /** @readonly */
    this.mirrors = mirrors;
    this.#metadata = metadata;
    this.#content = new Sources(mirrors, `${this.root}/${encodeURIComponent(this.name)}`, transport);
    this.#tree = new RemoteTree(metadata.root, metadata.blocks, new Sources(mirrors, `${this.root}.tree`, transport));
  }

  /**
   * Fetches and verifies one block, whatever else has been read.
   *
   * @param {number} index
   */
  async readBlock(index) {
    if (!this.#has(index)) {
      throw new RangeError(`there is no block ${index} among ${this.#metadata.blocks}`);
    }
    return this.#read(index);
  }

  /**
   * Checks one block alone, with the proof that its publisher made for it.
   *
   * @param {number} index
   * @param {Uint8Array} block
   * @param {Uint8Array} proof
   */
  verifyBlock(index, block, proof) {
    const { blocks: size, root } = this.#metadata;
    return reporting(async () => {
      if (proof.length % HASH_LENGTH !== 0) {
        throw malformed("a block's proof is a whole number of hashes");
      }
      const path = splitHashes(new Uint8Array(proof));
      const fits = this.#has(index) && block.length === blockLength(this.#metadata, index);
      if (!fits || !includes({ size, root }, { index, path }, await blockLeafHash(block))) {
        throw new Rejection('not-included', `these bytes are not block ${index} of the file`);
      }
    });
  }

  /**
   * The whole file in order, a block at a time, from several mirrors at once. It ends only if every block verified.
   *
   * @param {{ resume?: Blob }} [options] what an earlier try left. Its blocks are used if they verify
   * @returns {ReadableStream<Bytes>}
   */
  stream({ resume } = {}) {
    const stop = new AbortController();
    /** @type {Promise<Bytes>[]} */
    const ahead = [];
    let next = 0;
    return new ReadableStream({
      pull: async (controller) => {
        while (ahead.length < BLOCKS_AHEAD && this.#has(next)) {
          const block = this.#read(next++, resume, stop.signal);
          block.catch(() => {}); // It is reported in its turn.
          ahead.push(block);
        }
        try {
          const block = await ahead.shift();
          return block ? controller.enqueue(block) : controller.close();
        } catch (failure) {
          stop.abort();
          throw failure;
        }
      },
      cancel: () => stop.abort(),
    });
  }

  /** @param {number} index */
  #has(index) {
    return Number.isInteger(index) && index >= 0 && index < this.#metadata.blocks;
  }

  /**
   * @param {number} index
   * @param {Blob} [earlier]
   * @param {AbortSignal} [signal]
   */
  #read(index, earlier, signal) {
    const offset = index * this.#metadata.blockSize;
    const length = blockLength(this.#metadata, index);
    return reporting(async () => {
      const leaf = await this.#tree.leaf(index);
      const isRight = async (/** @type {Bytes} */ bytes) => equal(await blockLeafHash(bytes), leaf);
      const kept = earlier && new Uint8Array(await earlier.slice(offset, offset + length).arrayBuffer());
      if (kept?.length === length && (await isRight(kept))) {
        return kept;
      }
      return this.#content.read(`block ${index}`, offset, length, isRight, signal);
    });
  }
}

/** @param {(string | URL)[]} urls */
function readMirrors(urls) {
  try {
    return checkMirrors(urls.map((url) => String(url).replace(/([^/])$/, '$1/')));
  } catch (failure) {
    throw failure instanceof Rejection ? new TypeError(failure.detail) : failure;
  }
}

/**
 * Turns a step's failure into the application's error.
 *
 * @template T
 * @param {() => Promise<T>} step
 */
async function reporting(step) {
  try {
    return await step();
  } catch (cause) {
    if (cause instanceof Rejection) {
      const verdict = failed('rejected', cause.reason, cause.detail);
      throw new SporfError('rejected', cause.message, { sent: true, verdict, cause });
    } else if (cause instanceof Outage) {
      const verdict = failed('unavailable', null, cause.message);
      throw new SporfError('unavailable', `unavailable: ${cause.message}`, { sent: true, verdict, cause });
    }
    throw cause;
  }
}
