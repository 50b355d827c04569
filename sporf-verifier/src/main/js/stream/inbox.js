import { messageOf, Outage } from '../client/error.js';
import { within } from '../client/waiting.js';
import { LINE_FEED } from './wire.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @typedef {{ bytes: Bytes, arrival: number }} Arrived
 */

/** What a waiting block costs beside its bytes, so that empty ones are bounded too. */
const OVERHEAD = 256;
const MIN_ROOM = 1 << 20;
const FIRST_BUFFER = 512;

/** Asking again would only bring the same answer. */
export class Hopeless extends Outage {}

/**
 * Cuts a body into blocks as fast as it comes, and notes when each arrived. So a block does not go stale here, however
 * long those before it wait for their proofs.
 */
export class Inbox {
  #limit;
  /** @type {Arrived[]} */
  #blocks = [];
  #weight = 0;
  #partial = new Uint8Array(FIRST_BUFFER);
  #length = 0;
  #lastArrival = Date.now();
  /** @type {Outage | undefined} */
  #failure;
  #wake = () => {};
  #reader;

  /**
   * @param {Response} response
   * @param {number} limit on a block, in bytes; about as much may wait to be verified
   */
  constructor(response, limit) {
    this.#limit = limit;
    this.#reader = response.body?.getReader();
    this.#fill().catch((failure) => {
      this.#failure = failure instanceof Outage ? failure : cut(`the connection failed (${messageOf(failure)})`);
      this.close();
      this.#wake();
    });
  }

  /**
   * The next block. After the last one it fails, since only an end marker ends a stream.
   *
   * @param {number} maxSilence in milliseconds
   * @returns {Promise<Arrived>}
   */
  async next(maxSilence) {
    const late = () => cut(`nothing came for ${maxSilence / 1000} s. Check that no proxy buffers it`).message;
    for (;;) {
      const block = this.#blocks.shift();
      if (block) {
        this.#weight -= block.bytes.length + OVERHEAD;
        return block;
      } else if (this.#failure) {
        throw this.#failure;
      }
      const left = Math.min(maxSilence, this.#lastArrival + maxSilence - Date.now());
      await within(left, late, () => new Promise((resolve) => (this.#wake = () => resolve(undefined))));
    }
  }

  close() {
    this.#reader?.cancel().catch(() => {});
  }

  async #fill() {
    for (let next = await this.#reader?.read(); next?.value; next = await this.#reader?.read()) {
      this.#split(next.value);
    }
    throw cut('it stopped without an end marker');
  }

  /** @param {Uint8Array} chunk */
  #split(chunk) {
    const arrival = Date.now();
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length;
      this.#append(chunk.subarray(start, end));
      if (this.#partial[this.#length - 1] === LINE_FEED && this.#partial[this.#length - 2] === LINE_FEED) {
        this.#complete(arrival);
      }
      start = end;
    }
  }

  /** @param {Uint8Array} bytes */
  #append(bytes) {
    const length = this.#length + bytes.length;
    if (length > this.#limit) {
      throw new Hopeless(`an event is larger than maxBodySize, which is ${this.#limit} bytes`);
    } else if (length > this.#partial.length) {
      const larger = new Uint8Array(Math.min(2 * length, this.#limit));
      larger.set(this.#partial);
      this.#partial = larger;
    }
    this.#partial.set(bytes, this.#length);
    this.#length = length;
  }

  /** @param {number} arrival */
  #complete(arrival) {
    if (this.#weight > Math.max(this.#limit, MIN_ROOM)) {
      throw cut('its events came faster than they could be verified');
    }
    this.#blocks.push({ bytes: this.#partial.slice(0, this.#length), arrival });
    this.#weight += this.#length + OVERHEAD;
    this.#partial = new Uint8Array(FIRST_BUFFER);
    this.#length = 0;
    this.#lastArrival = arrival;
    this.#wake();
  }
}

/** @param {string} how */
export function cut(how) {
  return new Outage(`the stream was cut: ${how}`);
}
