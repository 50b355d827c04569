import { messageOf, Outage } from '../../js/client/error.js';
import { readOptions } from '../../js/client/options.js';
import { Verifier } from '../../js/client/verifier.js';
import { pause, within } from '../../js/client/waiting.js';
import { Evidence } from './evidence.js';
import { MEMORY } from './memory.js';
import { purge } from './purge.js';
import { Subjects } from './subjects.js';
import { Sweep } from './sweep.js';

/**
 * @import { Proof } from '../../js/client/proof.js'
 * @import { StaticBatches } from '../../js/client/static-batches.js'
 * @import { Setting } from './sites.js'
 */

const GATHERING_MILLIS = 5;
const LONGEST_HOLD = 30_000;
const MAX_HELD = 1024;

/** An origin under one policy and mode, and what its tabs share. */
export class Site {
  /** @type {Map<string, Subjects>} */
  #subjects = new Map();
  /** @type {Set<Proof>} */
  #unsealed = new Set();
  #held = 0;
  /** @type {Promise<StaticBatches> | undefined} */
  #batches;

  /**
   * @param {string} origin
   * @param {Setting} setting
   */
  constructor(origin, setting) {
    this.origin = origin;
    this.setting = setting;
    this.blocks = setting.mode !== 'warn';
    this.exempt = setting.exempt ?? [];
    this.evidence = new Evidence();
    const { policy, publisher, threshold, release, minRelease } = setting;
    this.settings = readOptions({ policy, publisher, threshold, release, minRelease, fetch: this.evidence.fetch });
    this.verifier = new Verifier(this.settings, MEMORY);
    this.sweep = new Sweep(origin);
    /** Also at each start, since the extension may have been off. */
    this.purged = purge(origin);
  }

  /** Now, since going back to a page asks for nothing. Where it fails, the first request for a page tries again. */
  async sweepAll() {
    const tabs = this.blocks ? await browser.tabs.query({}) : [];
    await Promise.allSettled(tabs.map(({ id, cookieStoreId }) => this.sweep.before({ tabId: Number(id), cookieStoreId })));
  }

  /** The signed policy that is held, and what is wrong, in words. Nothing, if the policy is a file. */
  async following() {
    const { follower } = this.verifier.policies;
    if (!follower) {
      return undefined;
    }
    const broken = await follower.start().then(() => undefined, messageOf);
    const { held, problem } = follower;
    return {
      inForce: held ? `Sequence ${held.sequence}, until ${new Date(held.expires).toLocaleString()}` : 'None yet',
      problem: [broken, follower.expiry(), problem].filter(Boolean).join('. '),
    };
  }

  /** @param {string} cookieStoreId a container, or the private windows */
  subjectsIn(cookieStoreId) {
    const subjects = this.#subjects.get(cookieStoreId) ?? new Subjects();
    this.#subjects.set(cookieStoreId, subjects);
    return subjects;
  }

  /** Files that arrive together share one proof. */
  staticBatches() {
    return (this.#batches ??= pause(GATHERING_MILLIS).then(() => {
      this.#batches = undefined;
      return this.verifier.staticBatches();
    }));
  }

  /** @param {Proof} proof of something that a page may have acted on */
  awaitSeal(proof) {
    const forget = () => this.#unsealed.delete(proof);
    this.#unsealed.add(proof);
    proof.sealed.then(forget, forget);
  }

  /** Waits until all that has been released so far is sealed. */
  async untilSealed() {
    if (this.#held >= MAX_HELD) {
      throw new Outage(`${MAX_HELD} requests already wait for a seal`);
    }
    const seals = Array.from(this.#unsealed, ({ sealed }) => sealed);
    const late = () => `no seal came within ${LONGEST_HOLD / 1000} s`;
    this.#held++;
    await within(LONGEST_HOLD, late, () => Promise.all(seals)).finally(() => this.#held--);
  }
}
