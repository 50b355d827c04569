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
export const DOWNLOAD_TIMEOUT = 120_000;

/**
 * Fetches a log's entries in aligned blocks, which caches can share. Each comes with the count that it should reach.
 *
 * @param {Resources} resources
 * @param {{ run: string, name: string, count: number }} log
 * @param {AbortSignal} deadline
 * @param {{ from?: number, bytes?: number, cache?: 'reload' }} [known] how many entries and bytes are here already
 */
export async function* logBlocks(resources, { run, name, count }, deadline, { from = 0, bytes = 0, cache } = {}) {
  for (let start = from, limit = MAX_LOG_BYTES - bytes; start < count;) {
    const end = Math.min(count, (Math.floor(start / BLOCK_ENTRIES) + 1) * BLOCK_ENTRIES);
    const resource = `measurements/${run}/${name}?from=${start}&to=${end}`;
    const block = await resources.get(resource, deadline, { limit, cache });
    yield { block, end };
    limit -= block.length;
    start = end;
  }
}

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
    for await (const { block, end } of logBlocks(resources, claim, deadline, { from: log.count, bytes, cache })) {
      bytes += block.length;
      log = await log.plus(block, end);
      if (log.count < end) {
        break;
      }
    }
    this.#suspect = mismatch(claim, log) !== undefined;
    if (!this.#suspect) {
      this.#log = log;
      this.#bytes = bytes;
    }
    return log;
  }
}
