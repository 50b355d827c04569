import { ReplayedLog } from '../measurement/replayed-log.js';
import { mismatch } from '../verifier/attestation.js';
import { Rejection } from '../wire/rejection.js';
import { Cache } from './cache.js';
import { within } from './waiting.js';

/**
 * @import { LogClaim } from '../verifier/attestation.js'
 * @import { Resources } from './resources.js'
 */

const BLOCK_ENTRIES = 1024;
const MAX_LOG_BYTES = 64 << 20;
const KEPT_LOGS = 32;

/** Longer than any response waits, so that a slow line still gets there for a later one. */
const DOWNLOAD_TIMEOUT = 120_000;

/** Remembers logs by machine and run, and fetches only their new entries. */
export class Logs {
  /** @type {Cache<KnownLog>} */
  #logs = new Cache(KEPT_LOGS);

  /**
   * @param {LogClaim} claim
   * @param {Resources} resources
   */
  replay(claim, resources) {
    // With the role, since one key may be enrolled in both with different baselines.
    const name = [claim.machine.key.machine, claim.machine.role, claim.run, claim.name].join(' ');
    const known = this.#logs.get(name) ?? this.#logs.set(name, new KnownLog(new ReplayedLog(claim.baseline)));
    return known.reach(claim, resources);
  }
}

/** As much of one log as a quote has vouched for. */
class KnownLog {
  #log;
  #bytes = 0;
  /** Whether a wrong block may sit in the browser's cache, which would keep it for good. */
  #suspect = false;
  /** @type {Promise<unknown>} */
  #lastTurn = Promise.resolve();

  /** @param {ReplayedLog} empty */
  constructor(empty) {
    this.#log = empty;
  }

  /**
   * @param {LogClaim} claim
   * @param {Resources} resources
   */
  async reach(claim, resources) {
    if (this.#log.count >= claim.count) {
      return this.#log;
    }
    const late = () => `the ${claim.name} log did not come in time from ${resources.base}`;
    return within(DOWNLOAD_TIMEOUT, late, (deadline) => {
      const turn = this.#lastTurn.then(() => this.#extend(claim, resources, deadline));
      this.#lastTurn = turn.catch((failure) => (this.#suspect ||= failure instanceof Rejection));
      return turn;
    });
  }

  /**
   * @param {LogClaim} claim
   * @param {Resources} resources
   * @param {AbortSignal} deadline
   */
  async #extend(claim, resources, deadline) {
    const cache = this.#suspect ? 'reload' : undefined;
    let log = this.#log;
    let bytes = this.#bytes;
    for (let end = log.count; log.count === end && end < claim.count;) {
      end = Math.min(claim.count, (Math.floor(log.count / BLOCK_ENTRIES) + 1) * BLOCK_ENTRIES);
      const resource = `measurements/${claim.run}/${claim.name}?from=${log.count}&to=${end}`;
      const block = await resources.get(resource, deadline, { limit: MAX_LOG_BYTES - bytes, cache });
      bytes += block.length;
      log = await log.plus(block, end);
    }
    this.#suspect = mismatch(claim, log) !== undefined;
    if (!this.#suspect) {
      this.#log = log;
      this.#bytes = bytes;
    }
    return log;
  }
}
