import { nameOf, readSealAnswer } from '../proof/dense-seal.js';
import { problemOf } from './resources.js';
import { unlessAborted, within } from './waiting.js';

/**
 * @import { Epoch, Seal } from '../proof/proofs.js'
 * @import { Answer, Resources } from './resources.js'
 */

export const MAX_LEAVES = 256;

/**
 * @typedef {{ seal: Seal, arrival: number }} Arrived
 * @typedef {{ leaf: number, resolve: (seal: Arrived) => void, reject: (failure: unknown) => void }} Waiter
 */

/** @typedef {{ resources: Resources, id: string, timeout: number, held?: Epoch }} Run whose `held` need not come again */

/**
 * Fetches seals with one request in flight for each run. Leaves that are asked for meanwhile share the next request.
 */
export class SealBatcher {
  /**
   * A run is here for as long as it is being served.
   *
   * @type {Map<string, Set<Waiter>>}
   */
  #waiting = new Map();

  /**
   * Waits for a seal that was asked for with this leaf.
   *
   * @param {Run} run
   * @param {number} leaf
   * @param {AbortSignal} deadline
   * @returns {Promise<Arrived>}
   */
  fetch(run, leaf, deadline) {
    const name = run.resources.base + run.id;
    const served = this.#waiting.get(name);
    const waiters = served ?? new Set();
    /** @type {Waiter} */
    let waiter;
    /** @type {Promise<Arrived>} */
    const seal = new Promise((resolve, reject) => waiters.add((waiter = { leaf, resolve, reject })));
    if (!served) {
      this.#waiting.set(name, waiters);
      this.#serve(name, { ...run }, waiters);
    }
    return unlessAborted(seal, deadline).finally(() => waiters.delete(waiter));
  }

  /**
   * @param {string} name
   * @param {Run} run
   * @param {Set<Waiter>} waiters
   */
  async #serve(name, run, waiters) {
    while (waiters.size > 0) {
      const batch = [...waiters].slice(0, MAX_LEAVES);
      batch.forEach((waiter) => waiters.delete(waiter));
      await this.#request(run, batch);
    }
    this.#waiting.delete(name);
  }

  /**
   * @param {Run} run
   * @param {Waiter[]} batch
   */
  async #request(run, batch) {
    const { resources, id, timeout, held } = run;
    const leaves = [...new Set(batch.map((waiter) => waiter.leaf))];
    const resource = `seals/${id}?${leaves.map((leaf) => `leaf=${leaf}`).join('&')}&have=${held ? nameOf(held) : ''}`;
    try {
      const late = () => `the seal did not come in time from ${resources.base}`;
      const answer = await within(timeout, late, (deadline) => resources.ask(resource, deadline, { timeout }));
      if (answer.status === 200) {
        const seal = readSealAnswer(answer.body, leaves, held);
        run.held = seal.epoch;
        batch.forEach((waiter) => waiter.resolve({ seal, arrival: Date.now() }));
        return;
      }
      const { failed, again } = sortOut(batch, answer);
      failed.forEach((waiter) => waiter.reject(resources.refusal(resource, answer)));
      for (const part of again) {
        await this.#request(run, part);
      }
    } catch (failure) {
      batch.forEach((waiter) => waiter.reject(failure));
    }
  }
}

/**
 * A leaf that is forgotten or unknown must not cost the others their seal.
 *
 * @param {Waiter[]} batch
 * @param {Answer} refusal
 * @returns {{ failed: Waiter[], again: Waiter[][] }}
 */
function sortOut(batch, refusal) {
  const { forgotten } = problemOf(refusal);
  if (refusal.status === 410 && Array.isArray(forgotten)) {
    const kept = batch.filter((waiter) => !forgotten.includes(waiter.leaf));
    if (kept.length > 0 && kept.length < batch.length) {
      return { failed: batch.filter((waiter) => !kept.includes(waiter)), again: [kept] };
    }
  }
  if (refusal.status === 404 && batch.length > 1) {
    const half = Math.floor(batch.length / 2);
    return { failed: [], again: [batch.slice(0, half), batch.slice(half)] };
  }
  return { failed: batch, again: [] };
}
