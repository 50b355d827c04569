import { parts } from '../parts/parts.js';
import { Rejection } from '../wire/rejection.js';

/**
 * @import { Resources } from '../client/resources.js'
 * @import { Trust } from '../client/trust.js'
 * @import { Exchange } from '../http/exchange.js'
 * @import { FetchSeal, RelayedSources } from './relayed.js'
 */

/** Stands for a response's {@link RelayedSources}, which it needs only if it lists a source or a policy requires one. */
export class SourcesOnDemand {
  #head;
  /** @type {RelayedSources | undefined} */
  #relayed;

  /** @param {Exchange} exchange */
  constructor({ request, response: { fields } }) {
    this.#head = { request, response: { fields } };
  }

  get places() {
    return this.#relayed?.places ?? [];
  }

  /**
   * @param {Trust} trust
   * @param {Resources} server
   * @param {number} arrival
   */
  async check(trust, server, arrival) {
    return (await this.#under(trust))?.check(trust, server, arrival) ?? [];
  }

  /**
   * @param {Trust} trust
   * @param {Resources} server
   * @param {number} arrival
   * @param {FetchSeal} fetch
   */
  async seal(trust, server, arrival, fetch) {
    return (await this.#under(trust))?.seal(trust, server, arrival, fetch) ?? [];
  }

  /** @param {Trust} trust */
  async #under({ policy }) {
    if (this.#head.response.fields.has('sporf-sources') || policy.requiredSources.length > 0) {
      const { RelayedSources } = await parts.sources();
      this.#relayed ??= new RelayedSources(this.#head);
    }
    return this.#relayed;
  }
}

/**
 * Waits for a server's seal and its sources'. An outage of one must not hide that the other is rejected.
 *
 * @template T, U
 * @param {Promise<T>} own
 * @param {Promise<U>} ofSources
 */
export function bothPassed(own, ofSources) {
  return Promise.all([own, ofSources]).catch(async (first) => {
    const ends = first instanceof Rejection ? [] : await Promise.allSettled([own, ofSources]);
    const failures = ends.flatMap((end) => (end.status === 'rejected' ? [end.reason] : []));
    throw failures.find((failure) => failure instanceof Rejection) ?? first;
  });
}
