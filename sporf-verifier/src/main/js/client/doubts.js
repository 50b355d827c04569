import { SLOW_CLOCK_ALLOWANCE } from '../verifier/time.js';

/**
 * @import { Epoch } from '../proof/proofs.js'
 * @import { Rejection } from '../wire/rejection.js'
 * @import { Resources } from './resources.js'
 */

/** @typedef {{ time: number, size: number }} Age */

/**
 * The origins whose newest epoch has failed. Only one that is no older lifts a doubt, since a server that has gone bad
 * still has the good epochs of its past.
 */
export class Doubts {
  /** @type {Map<string, Age & { resources: Resources, rejection: Rejection }>} */
  #byOrigin = new Map();

  /**
   * Why this origin is in doubt, if it is, and where a newer epoch is to be had.
   *
   * @param {string} origin
   */
  of(origin) {
    return this.#byOrigin.get(origin);
  }

  /**
   * @param {Resources} resources
   * @param {Epoch} epoch
   * @param {number} now which bounds a time that nothing vouches for
   * @param {Rejection} rejection
   */
  failed(resources, { time, size }, now, rejection) {
    const age = { time: Math.min(time.unixMillis, now + SLOW_CLOCK_ALLOWANCE), size };
    if (this.#isNews(resources, age)) {
      this.#byOrigin.set(resources.origin, { ...age, resources, rejection });
    }
  }

  /**
   * @param {Resources} resources
   * @param {Epoch} epoch
   */
  passed(resources, { time, size }) {
    if (this.#isNews(resources, { time: time.unixMillis, size })) {
      this.#byOrigin.delete(resources.origin);
    }
  }

  /**
   * @param {Resources} resources
   * @param {Age} age
   */
  #isNews({ origin, isSource }, { time, size }) {
    const known = this.#byOrigin.get(origin);
    return !isSource && (!known || (time - known.time || size - known.size) >= 0);
  }
}
