import { HASH_LENGTH, sha256Into } from '../wire/sha256.js';
import { LogReader } from './log-reader.js';
import { pause, shouldPause } from './pause.js';
import { ReleaseTally } from './release-tally.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { LogBaseline } from '../policy/baseline.js'
 * @import { LogEntry } from './log-reader.js'
 * @typedef {Omit<LogEntry, 'data' | 'thirdField'>} RefusedEntry
 * @typedef {{ previous: Segment | undefined, start: number, heads: Bytes }} Segment
 */

/** The least that an entry takes: its PCR, its template hash and two lengths. */
const MIN_ENTRY_BYTES = 32;

/**
 * A log replayed and appraised entry by entry, so that it can answer for any count up to its own. It says nothing of
 * whether a quote vouches for it. Immutable: a longer log shares the heads of the one that it extends.
 */
export class ReplayedLog {
  #baseline;
  #count = 0;
  /**
   * The head after each entry, in one segment for each extension.
   *
   * @type {Segment | undefined}
   */
  #last;
  /** @type {{ count: number, entry: RefusedEntry } | undefined} */
  #firstRefusal;
  /**
   * For each required name that is there, the smallest count that includes it.
   *
   * @type {Map<string, number>}
   */
  #found = new Map();
  #releases;
  /** @type {LogEntry | undefined} */
  #deferred;

  /**
   * An empty log.
   *
   * @param {LogBaseline} baseline
   */
  constructor(baseline) {
    this.#baseline = baseline;
    this.#releases = new ReleaseTally(baseline);
  }

  get releases() {
    return this.#releases;
  }

  /** The first entry, if the baseline leaves it to the caller, who has the quote. */
  get deferred() {
    return this.#deferred;
  }

  get count() {
    return this.#count;
  }

  /**
   * This log with more entries, until it has `limit` or the bytes end. What follows them is ignored.
   *
   * @param {Bytes} more
   * @param {number} limit
   */
  async plus(more, limit) {
    const room = Math.min(limit - this.#count, Math.floor(more.length / MIN_ENTRY_BYTES));
    const heads = new Uint8Array(HASH_LENGTH * Math.max(0, room));
    const longer = this.#copy();
    const reader = new LogReader(more);
    const chain = new Uint8Array(2 * HASH_LENGTH);
    chain.set(this.headAt(this.#count));
    let end = 0;
    for (; longer.#count < limit && reader.hasNext(); end += HASH_LENGTH) {
      const entry = reader.next();
      extend(chain, entry);
      heads.set(chain.subarray(0, HASH_LENGTH), end);
      longer.#appraise(entry);
      if (shouldPause()) {
        await pause();
      }
    }
    longer.#last = { previous: this.#last, start: this.#count, heads: heads.slice(0, end) };
    return end === 0 ? this : longer;
  }

  /**
   * What the first `count` entries replay to.
   *
   * @param {number} count
   */
  headAt(count) {
    for (let segment = this.#last; segment; segment = segment.previous) {
      if (count > segment.start) {
        const end = (count - segment.start) * HASH_LENGTH;
        return segment.heads.slice(end - HASH_LENGTH, end);
      }
    }
    return new Uint8Array(HASH_LENGTH);
  }

  /**
   * The first of the first `count` entries that the baseline does not allow.
   *
   * @param {number} count
   */
  firstRefused(count) {
    return this.#firstRefusal && this.#firstRefusal.count <= count ? this.#firstRefusal.entry : undefined;
  }

  /**
   * The first required name that none of the first `count` entries has.
   *
   * @param {number} count
   */
  firstMissing(count) {
    return [...this.#baseline.required].find((name) => (this.#found.get(name) ?? Infinity) > count);
  }

  /** @returns {ReplayedLog} */
  #copy() {
    const copy = new ReplayedLog(this.#baseline);
    copy.#count = this.#count;
    copy.#deferred = this.#deferred;
    copy.#firstRefusal = this.#firstRefusal;
    copy.#found = new Map(this.#found);
    copy.#releases = new ReleaseTally(this.#baseline, this.#releases);
    return copy;
  }

  /** @param {LogEntry} entry */
  #appraise(entry) {
    const { isViolation, name, digest } = entry;
    const count = ++this.#count;
    if (count === 1 && this.#baseline.defers?.(entry)) {
      this.#deferred = entry;
    } else if (!this.#firstRefusal) {
      const isAllowedAlone = this.#baseline.allows(entry);
      const isListed = !isViolation && this.#releases.enter(entry, count, isAllowedAlone);
      if (!isAllowedAlone && !isListed) {
        this.#firstRefusal = { count, entry: { isViolation, name, digest } };
      }
    }
    if (!isViolation && this.#baseline.required.has(name) && !this.#found.has(name)) {
      this.#found.set(name, count);
    }
  }
}

/**
 * Sets `head = H(head ‖ H(template data))`.
 *
 * @param {Bytes} chain the head, and room for another hash
 * @param {LogEntry} entry
 */
function extend(chain, { isViolation, data }) {
  if (isViolation) {
    chain.fill(0xff, HASH_LENGTH);
  } else {
    sha256Into(chain, HASH_LENGTH, data, 0, data.length);
  }
  sha256Into(chain, 0, chain, 0, chain.length);
}
