import { eventLeafHash } from '../proof/merkle.js';
import { strangerTo } from '../verifier/seal.js';
import { checkAge } from '../verifier/signed-exchange.js';
import { concat, str, u64 } from '../wire/bytes.js';
import { Rejection } from '../wire/rejection.js';
import { sha256 } from '../wire/sha256.js';
import { parseStreamField } from './wire.js';

/**
 * @import { Signature } from '../client/verifier.js'
 * @import { ProvedKey } from '../verifier/key.js'
 * @import { SignedExchange } from '../verifier/signed-exchange.js'
 * @import { Block } from './wire.js'
 */

/** The checks that tie each block to its place behind a verified head. */
export class Sequence {
  #head;
  #headKey;
  #id;
  #next;

  /**
   * @param {SignedExchange} head that has passed step 5
   * @param {ProvedKey} key the head's
   */
  constructor(head, key) {
    const { id, next, lost } = parseStreamField(head.coveredFields().get('sporf-stream') ?? '');
    this.#head = sha256(head.base());
    this.#headKey = key;
    this.#id = id;
    this.#next = next;
    /** Whether the server no longer has all that followed the request's `Last-Event-ID`. */
    this.lost = lost;
  }

  /**
   * Takes the next block, which is checked further once its key is proved.
   *
   * @param {Block} block
   * @returns {Signature}
   */
  take(block) {
    if (block.seq !== this.#next) {
      throw new Rejection(
        'out-of-order',
        `block ${block.seq} of the stream came where block ${this.#next} was due. One was dropped, repeated or moved ` +
          'on the way',
      );
    }
    this.#next++;
    const created = 1000 * block.created;
    return { keyId: block.keyId, created, checkSignature: (key, now) => this.#checkSignature(block, key, now) };
  }

  /**
   * @param {Block} block
   * @param {ProvedKey} key
   * @param {number} now when the block arrived
   */
  async #checkSignature(block, key, now) {
    const stranger = strangerTo(this.#headKey.epoch.web, key.epoch.web);
    if (stranger) {
      throw new Rejection('wrong-run', `the key of block ${block.seq} is from ${stranger} than the stream's head`);
    }
    const base = await this.#baseOf(block);
    if (!(await key.verifies(base, block.signature))) {
      throw new Rejection(
        'bad-signature',
        `the signature does not match block ${block.seq} of this stream. It was changed on the way, or is from ` +
          'another stream',
      );
    }
    checkAge('event', 1000 * block.created, key, now);
    return eventLeafHash(base, block.signature);
  }

  /**
   * An end marker names the head, since a topic's subscribers share an id but not an end.
   *
   * @param {Block} block
   */
  async #baseOf({ content, seq, created, isEnd }) {
    if (isEnd) {
      return concat(str('sporf-end-1'), this.#head, u64(seq), u64(created));
    }
    const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', content));
    return concat(str('sporf-event-1'), this.#id, u64(seq), u64(created), digest);
  }
}
