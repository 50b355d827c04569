import { Follower } from '../published/follower.js';
import { Rejection } from '../wire/rejection.js';
import { Doubts } from './doubts.js';
import { Outage } from './error.js';
import { PlainSource } from './plain-source.js';
import { Trust } from './trust.js';

/**
 * @import { Memory } from '../published/memory.js'
 * @import { Clock } from './clock.js'
 * @import { Settings } from './options.js'
 */

/** @typedef {object | string | URL | (() => object | string | Promise<object | string>)} PolicySource */

/** The reasons that a release or a new node can cause, and its policy cure. */
export const CURABLE = [
  'unknown-machine',
  'pcr-not-allowed',
  'measurement-not-allowed',
  'measurement-missing',
  'wrong-origin',
  'wrong-release',
  'source-missing',
  'scheme-not-allowed',
];

const MAX_ATTEMPTS = 5;

/** The policy in force, with what has passed it. */
export class Policies {
  #source;
  #clock;
  #demand;
  /** @type {Trust | undefined} */
  #trust;
  doubts = new Doubts();

  /**
   * @param {Settings} settings
   * @param {Clock} clock
   * @param {Memory} [memory]
   */
  constructor(settings, clock, memory) {
    this.follower = settings.publisher === undefined ? undefined : new Follower(settings, clock, memory);
    this.#source = this.follower ?? new PlainSource(settings.policy);
    this.#clock = clock;
    this.#demand = settings.demand;
  }

  /**
   * Loads the policy on first use. After a failure, which is a `PolicyError`, the next use tries again.
   *
   * @param {boolean} [evenExpired] for checking the time, without which an expiry cannot be told
   */
  async current(evenExpired) {
    const policy = await this.#source.current(evenExpired);
    if (policy !== this.#trust?.policy) {
      this.#trust = new Trust(policy, this.#clock, this.#demand, this.doubts, this.#trust);
    }
    return this.#trust;
  }

  /**
   * Takes a step under the policy in force, and again if another is in force by its end. If a newer policy could cure
   * its failure, one is asked for.
   *
   * @template T
   * @param {(trust: Trust) => Promise<T>} step
   * @param {boolean} [evenExpired]
   * @returns {Promise<T>}
   */
  async apply(step, evenExpired) {
    let hasAsked = false;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const trust = await this.current(evenExpired);
      const isInForce = async () => (await this.current(evenExpired)) === trust;
      try {
        const result = await step(trust);
        if (await isInForce()) {
          return result;
        }
      } catch (failure) {
        if (!(failure instanceof Rejection) || !CURABLE.includes(failure.reason)) {
          throw failure;
        } else if (!hasAsked && (await isInForce())) {
          hasAsked = true;
          await this.#source.refresh();
        }
        if (await isInForce()) {
          const { problem } = this.#source;
          throw problem ? failure.adding(`A newer policy was asked for. ${problem}`) : failure;
        }
      }
    }
    throw new Outage('the policy kept changing while the response was checked');
  }
}
