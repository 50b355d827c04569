/**
 * @import { LogBaseline } from '../policy/baseline.js'
 * @import { Release } from '../policy/release.js'
 */

/**
 * An entry that tells something about releases.
 *
 * @typedef {object} Sighting
 * @property {string} name
 * @property {string} digest
 * @property {number} count the smallest that includes it
 * @property {boolean} isBinding whether it rules out every release that does not list it
 */

/**
 * What one log shows of a baseline's releases, at any count. A log only grows, so it shows a release from the entry that
 * completes it until the first that rules it out, and those two counts are all that an epoch needs.
 */
export class ReleaseTally {
  #baseline;
  /** @type {Map<string, Sighting>} */
  #seen = new Map();
  /** Whether a shorter log's tally has the same map, which must then be copied before it grows. */
  #isShared = false;
  /** @type {{ lacking: number, wholeAt: number, ruledOutAt: number }[]} */
  #standings;
  #boundAt = Infinity;

  /**
   * @param {LogBaseline} baseline
   * @param {ReleaseTally} [shorter] to go on from, which stays as it is
   */
  constructor(baseline, shorter) {
    const { log, releases } = baseline;
    this.#baseline = baseline;
    this.#standings = releases.map((release, i) =>
      shorter ? { ...shorter.#standings[i] } : { lacking: release[log].size, wholeAt: Infinity, ruledOutAt: Infinity },
    );
    if (shorter) {
      this.#seen = shorter.#seen;
      this.#isShared = true;
      this.#boundAt = shorter.#boundAt;
    }
  }

  /**
   * Takes the log's next entry, and says whether any release lists it.
   *
   * @param {{ name: string, digest: string }} entry
   * @param {number} count
   * @param {boolean} isAllowedAlone whether the log's own baseline allows it
   */
  enter({ name, digest }, count, isAllowedAlone) {
    const { log, releases, former } = this.#baseline;
    if (releases.length === 0) {
      return false;
    }
    const listing = releases.map((release) => release[log].lists(name, digest));
    const isListed = listing.includes(true);
    const isBinding = log === 'ima' ? isListed || former.lists(name, digest) : isListed && !isAllowedAlone;
    const isNew = !this.holds(name, digest, count);
    if (isListed && isNew) {
      this.#remember({ name, digest, count, isBinding });
    }
    this.#standings.forEach((standing, i) => {
      if (listing[i]) {
        standing.wholeAt = isNew && --standing.lacking === 0 ? count : standing.wholeAt;
      } else if (isBinding || (log === 'ima' && releases[i].ima.digests.has(name))) {
        standing.ruledOutAt = Math.min(standing.ruledOutAt, count);
      }
    });
    return isListed;
  }

  /**
   * The releases that the first `limit` entries hold whole and do not rule out, oldest first.
   *
   * @param {number} limit
   * @returns {Release[]}
   */
  shown(limit) {
    const standings = this.#standings;
    return this.#baseline.releases.filter((_, i) => standings[i].wholeAt <= limit && limit < standings[i].ruledOutAt);
  }

  /**
   * Whether any of the first `limit` entries is a release's and binding.
   *
   * @param {number} limit
   */
  isBound(limit) {
    return this.#boundAt <= limit;
  }

  /**
   * Those entries, in their order.
   *
   * @param {number} limit
   */
  binding(limit) {
    return [...this.#seen.values()].filter(({ isBinding, count }) => isBinding && count <= limit);
  }

  /**
   * Whether the first `limit` entries hold this one of a release's.
   *
   * @param {string} name
   * @param {string} digest
   * @param {number} limit
   */
  holds(name, digest, limit) {
    return (this.#seen.get(`${digest} ${name}`)?.count ?? Infinity) <= limit;
  }

  /** @param {Sighting} sighting */
  #remember(sighting) {
    if (this.#isShared) {
      this.#seen = new Map(this.#seen);
      this.#isShared = false;
    }
    this.#seen.set(`${sighting.digest} ${sighting.name}`, sighting);
    if (sighting.isBinding) {
      this.#boundAt = Math.min(this.#boundAt, sighting.count);
    }
  }
}
