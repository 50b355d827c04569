import { ReplayedLog } from '../measurement/replayed-log.js';
import { mismatch } from '../verifier/attestation.js';
import { Rejection } from '../wire/rejection.js';
import { Cache } from './cache.js';
import { EarlierLogs } from './earlier-logs.js';
import { within } from './waiting.js';

/**
 * @import { LogClaim } from '../verifier/attestation.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Resources } from './resources.js'
 * @typedef {{ block: Bytes, end: number }} Block
 * @typedef {{ blocks: readonly Block[] }} Vouched as much of a log as a quote has vouched for
 * @typedef {{ log: ReplayedLog, blocks: readonly Block[] }} Replay a log, and the blocks that it is made of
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
  /** @type {Cache<Vouched>} */
  #vouched;
  /** @type {EarlierLogs} */
  #earlier;

  /** @param {Logs} [previous] under another policy, whose entries need only be appraised again */
  constructor(previous) {
    this.#vouched = previous ? previous.#vouched : new Cache(KEPT_LOGS);
    this.#earlier = previous ? previous.#earlier : new EarlierLogs();
  }

  /**
   * @param {LogClaim} claim
   * @param {Resources} resources
   */
  replay(claim, resources) {
    // No quote covers a boot log's head, so one that was forged must not stand for the run's.
    const log = [claim.machine.key.machine, claim.run, claim.name, claim.name === 'boot' ? claim.head : ''].join(' ');
    const vouched = this.#vouched.get(log) ?? this.#vouched.set(log, { blocks: [] });
    // One key may have another baseline in another role, or by another certificate.
    const name = `${log} ${claim.machine.baseline.name}`;
    const known =
      this.#logs.get(name) ??
      this.#logs.set(name, new KnownLog(new ReplayedLog(claim.baseline), vouched, this.#earlier));
    return known.reach(claim, resources);
  }
}

/** As much of one log as a quote has vouched for, appraised under one baseline. */
class KnownLog {
  /** @type {Replay} */
  #known;
  #vouched;
  #earlier;
  /** Whether a wrong block may sit in the browser's cache, which would keep it for good. */
  #suspect = false;
  /** @type {Promise<unknown>} */
  #lastTurn = Promise.resolve();

  /**
   * @param {ReplayedLog} empty
   * @param {Vouched} vouched shared with other baselines and policies
   * @param {EarlierLogs} earlier
   */
  constructor(empty, vouched, earlier) {
    this.#known = { log: empty, blocks: [] };
    this.#vouched = vouched;
    this.#earlier = earlier;
  }

  /**
   * @param {LogClaim} claim
   * @param {Resources} resources
   */
  async reach(claim, resources) {
    if (this.#known.log.count >= claim.count) {
      return this.#known.log;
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
    if (this.#known.blocks.length === 0) {
      this.#known = await extended(this.#known, this.#vouched.blocks);
    }
    const known = this.#known;
    /** @type {(start: Replay, count: number) => Promise<Replay>} */
    const download = (start, count) => {
      const bytes = start.blocks.reduce((sum, { block }) => sum + block.length, 0);
      const cache = this.#suspect ? 'reload' : undefined;
      const from = start.log.count;
      return extended(start, logBlocks(resources, { ...claim, count }, deadline, { from, bytes, cache }));
    };
    const { machine } = claim.machine.key;
    const guesses = claim.name === 'ima' && known.log.count === 0;
    const guessed = guesses ? await this.#earlier.guess(machine, resources.base) : [];
    const start = await extended(known, guessed, claim.count).catch(() => known);
    let whole = await download(start, claim.count);
    let fetched = whole.log.count > start.log.count;
    if (start.log.count > known.log.count && mismatch(claim, whole.log)) {
      // The guess was wrong, but what followed it need not be fetched again.
      whole = await extended(await download(known, start.log.count), whole.blocks.slice(start.blocks.length));
      fetched = true;
    }
    this.#suspect = mismatch(claim, whole.log) !== undefined;
    if (!this.#suspect) {
      this.#known = whole;
      this.#vouched.blocks = whole.blocks;
      if (claim.name === 'ima') {
        this.#earlier.remember(machine, resources.base, whole.blocks, guesses && fetched);
      }
    }
    return whole.log;
  }
}

/**
 * Replays more blocks, up to the first that falls short.
 *
 * @param {Replay} start
 * @param {Iterable<Block> | AsyncIterable<Block>} more
 * @returns {Promise<Replay>}
 */
async function extended(start, more, limit = Infinity) {
  const blocks = [...start.blocks];
  let { log } = start;
  for await (const { block, end } of more) {
    log = await log.plus(block, Math.min(end, limit));
    blocks.push({ block, end: log.count });
    if (log.count < end) {
      break;
    }
  }
  return { log, blocks };
}
