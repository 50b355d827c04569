import { discard, readBody } from '../client/body.js';
import { messageOf, Outage } from '../client/error.js';
import { pause, unlessAborted, within } from '../client/waiting.js';
import { Rejection } from '../wire/rejection.js';

/** @import { Bytes } from '../wire/bytes.js' */

/**
 * @typedef {object} MirrorFault
 * @property {string} mirror
 * @property {boolean} lied whether wrong bytes came from it. If not, it only failed
 * @property {string} detail
 */

/** @typedef {{ fetch: typeof fetch, timeout: number, onFault?: (fault: MirrorFault) => void }} Transport */
/** @typedef {{ mirror: string, faults: number, busy: number, millis: number }} Source */

const PAUSES = [0, 250, 1000];

/** Every mirror's copy of one file. None is trusted: the caller says which bytes are right. */
export class Sources {
  #path;
  #transport;
  /** @type {Source[]} */
  #all;

  /**
   * @param {string[]} mirrors
   * @param {string} path
   * @param {Transport} transport
   */
  constructor(mirrors, path, transport) {
    this.#path = path;
    this.#transport = transport;
    this.#all = mirrors.map((mirror) => ({ mirror, faults: 0, busy: 0, millis: 1 }));
  }

  /**
   * Asks one mirror after another. One that fails in a way that may pass is asked three times.
   *
   * @param {string} what
   * @param {number} offset
   * @param {number} length
   * @param {(bytes: Bytes) => boolean | Promise<boolean>} isRight
   * @param {AbortSignal} [signal]
   */
  async read(what, offset, length, isRight, signal = new AbortController().signal) {
    /** @type {Map<Source, MirrorFault>} */
    const faults = new Map();
    let candidates = this.#all;
    for (const wait of PAUSES) {
      if (wait > 0 && candidates.length > 0) {
        await pause(wait, signal);
      }
      const again = [];
      for (const source of bestFirst(candidates)) {
        try {
          const bytes = await this.#fetch(source, offset, length, signal);
          if (await isRight(bytes)) {
            return bytes;
          }
          faults.set(source, this.#blame(source, true, `${what} does not lead to the signed root`));
        } catch (failure) {
          signal.throwIfAborted();
          faults.set(source, this.#blame(source, false, `${messageOf(failure)} (${this.#path})`));
          if (!isLasting(failure)) {
            again.push(source);
          }
        }
      }
      candidates = again;
    }
    throw noneHas(what, [...faults.values()]);
  }

  /**
   * @param {Source} source
   * @param {number} offset
   * @param {number} length
   * @param {AbortSignal} signal
   */
  async #fetch(source, offset, length, signal) {
    const { fetch, timeout } = this.#transport;
    const ended = new AbortController();
    const began = performance.now();
    source.busy++;
    try {
      const range = () => fetchRange(fetch, source.mirror + this.#path, offset, length, ended.signal);
      return await within(
        timeout,
        () => `it did not answer in full within ${timeout} ms`,
        () => unlessAborted(range(), signal),
      );
    } finally {
      ended.abort();
      source.busy--;
      source.millis = Math.max(1, performance.now() - began);
    }
  }

  /**
   * @param {Source} source
   * @param {boolean} lied
   * @param {string} detail
   */
  #blame(source, lied, detail) {
    const fault = { mirror: source.mirror, lied, detail };
    source.faults++;
    (async () => this.#transport.onFault?.(fault))().catch((failure) => console.error('sporf: onFault failed', failure));
    return fault;
  }
}

/**
 * Those with the fewest faults, and of them the one that should answer soonest.
 *
 * @param {Source[]} sources
 */
function bestFirst(sources) {
  const delay = (/** @type {Source} */ source) => (source.busy + 1) * source.millis;
  return [...sources].sort((one, other) => one.faults - other.faults || delay(one) - delay(other));
}

/**
 * @param {typeof globalThis.fetch} fetch
 * @param {string} url
 * @param {number} offset
 * @param {number} length
 * @param {AbortSignal} signal
 */
async function fetchRange(fetch, url, offset, length, signal) {
  const headers = { Range: `bytes=${offset}-${offset + length - 1}` };
  const response = await fetch(url, { headers, signal, cache: 'no-store', credentials: 'omit', redirect: 'error' });
  const { status } = response;
  // A server may answer with the whole of a file when the whole was asked for.
  const whole = status === 200 && offset === 0 && response.headers.get('Content-Length') === String(length);
  if (status !== 206 && !whole) {
    discard(response);
    throw new Outage(status === 200 ? 'it ignores Range' : `it answered ${status}`, { status });
  }
  const bytes = await readBody(response, length, 'its answer', signal);
  if (bytes.length < length) {
    throw new Outage('it sent fewer bytes than were asked for');
  }
  return bytes;
}

/** @param {unknown} failure */
function isLasting(failure) {
  const status = failure instanceof Outage ? failure.status : undefined;
  return status !== undefined && status < 500 && status !== 408 && status !== 429;
}

/**
 * @param {string} what
 * @param {MirrorFault[]} faults
 */
function noneHas(what, faults) {
  const told = faults.map(({ mirror, lied, detail }) => `the mirror ${mirror} ${lied ? 'lied' : 'failed'}: ${detail}`);
  const detail = `the mirrors could not supply ${what}; ${told.join('; ') || 'none is listed, and none was given'}`;
  return faults.some(({ lied }) => lied) ? new Rejection('not-included', detail) : new Outage(detail);
}
