import { SLOW_CLOCK_ALLOWANCE } from '../verifier/time.js';

/**
 * @import { Epoch } from '../proof/proofs.js'
 * @import { Resources } from './resources.js'
 */

/** @typedef {{ time: number, size: number }} Age */

/**
 * The origins whose newest epoch has failed. Only one that is no older lifts a doubt, since a server that has gone bad
 * still has the good epochs of its past.
 */
export class Doubts {
  /** @type {Map<string, Age & { resources: Resources }>} */
  #byOrigin = new Map();

  /**
   * Where a newer epoch is to be had, if this origin is in doubt.
   *
   * @param {string} origin
   */
  of(origin) {
    return this.#byOrigin.get(origin)?.resources;
  }

  /**
   * @param {Resources} resources
   * @param {Epoch} epoch
   * @param {number} now which bounds a time that nothing vouches for
   */
  failed(resources, { time, size }, now) {
    const age = { time: Math.min(time.unixMillis, now + SLOW_CLOCK_ALLOWANCE), size };
    if (this.#isNews(resources, age)) {
      this.#byOrigin.set(resources.origin, { ...age, resources });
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
