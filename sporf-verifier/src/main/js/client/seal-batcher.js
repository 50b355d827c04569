import { problemOf } from './resources.js';
import { unlessAborted, within } from './waiting.js';

/** @import { Answer, Resources } from './resources.js' */

export const MAX_LEAVES = 256;

/**
 * @template T
 * @typedef {{ leaf: number, resolve: (seal: T) => void, reject: (failure: unknown) => void }} Waiter
 */

/** @typedef {{ resources: Resources, id: string, timeout: number }} Run */

/**
 * Fetches seals with one request in flight for each run. Leaves that are asked for meanwhile share the next request.
 *
 * @template T
 */
export class SealBatcher {
  /**
   * A run is here for as long as it is being served.
   *
   * @type {Map<string, Set<Waiter<T>>>}
   */
  #waiting = new Map();
  #read;

  /** @param {(body: Uint8Array<ArrayBuffer>) => T} read parses an answer, once for all who share it */
  constructor(read) {
    this.#read = read;
  }

  /**
   * Waits for a seal that was asked for with this leaf.
   *
   * @param {Run} run
   * @param {number} leaf
   * @param {AbortSignal} deadline
   * @returns {Promise<T>}
   */
  fetch(run, leaf, deadline) {
    const name = run.resources.base + run.id;
    const served = this.#waiting.get(name);
    const waiters = served ?? new Set();
    /** @type {Waiter<T>} */
    let waiter;
    /** @type {Promise<T>} */
    const seal = new Promise((resolve, reject) => waiters.add((waiter = { leaf, resolve, reject })));
    if (!served) {
      this.#waiting.set(name, waiters);
      this.#serve(name, run, waiters);
    }
    return unlessAborted(seal, deadline).finally(() => waiters.delete(waiter));
  }

  /**
   * @param {string} name
   * @param {Run} run
   * @param {Set<Waiter<T>>} waiters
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
   * @param {Waiter<T>[]} batch
   */
  async #request({ resources, id, timeout }, batch) {
    const leaves = [...new Set(batch.map((waiter) => waiter.leaf))];
    const resource = `seals/${id}?${leaves.map((leaf) => `leaf=${leaf}`).join('&')}`;
    try {
      const late = () => `the seal did not come in time from ${resources.base}`;
      const answer = await within(timeout, late, (deadline) => resources.ask(resource, deadline, { timeout }));
      if (answer.status === 200) {
        const seal = this.#read(answer.body);
        batch.forEach((waiter) => waiter.resolve(seal));
        return;
      }
      const { failed, again } = sortOut(batch, answer);
      failed.forEach((waiter) => waiter.reject(resources.refusal(resource, answer)));
      for (const part of again) {
        await this.#request({ resources, id, timeout }, part);
      }
    } catch (failure) {
      batch.forEach((waiter) => waiter.reject(failure));
    }
  }
}

/**
 * A leaf that is forgotten or unknown must not cost the others their seal.
 *
 * @template T
 * @param {Waiter<T>[]} batch
 * @param {Answer} refusal
 * @returns {{ failed: Waiter<T>[], again: Waiter<T>[][] }}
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
