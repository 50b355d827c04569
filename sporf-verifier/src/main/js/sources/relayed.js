import { within } from '../client/waiting.js';
import { ProvedKey } from '../verifier/key.js';
import { withKey, withSeal } from './judge.js';
import { parseSources } from './list.js';
import { requirePassed } from './tree.js';

export { readRequiredSource } from './required.js';

/**
 * @import { Resources } from '../client/resources.js'
 * @import { Trust } from '../client/trust.js'
 * @import { Exchange } from '../http/exchange.js'
 * @import { Policy } from '../policy/policy.js'
 * @import { CheckedEpoch } from '../verifier/epoch.js'
 * @import { FreshSeal, Judged, KeyStep } from './judge.js'
 * @import { Listed } from './list.js'
 */

/** @typedef {(resources: Resources, where: { run: string, leaf: number, key?: ProvedKey }, now: number) => Promise<FreshSeal>} FetchSeal */

/** A call that failed has settled the verdict, and its back end may be down. */
const NAMING_TIMEOUT = 5000;

/**
 * Judges the sources of one response or stream, with the proofs that its server relays. A stream can outlast its back
 * ends' memory, so a later policy judges the same proofs. It keeps no body in memory.
 */
export class RelayedSources {
  #field;
  #route;
  /** @type {{ policy: Policy, all: Judged[], server: Resources, now: number } | undefined} */
  #passed;
  /** By the source's place in the list. @type {FreshSeal[]} */
  #seals = [];
  /** @type {{ policy: Policy, all: Judged[] } | undefined} */
  #sealed;

  /** @param {Pick<Exchange, 'request'> & { response: Pick<Exchange['response'], 'fields'> }} exchange */
  constructor({ request, response }) {
    this.#field = response.fields.get('sporf-sources');
    this.#route = request.target;
  }

  /** Where each source's proofs have come from, once they have passed. */
  get places() {
    const passed = this.#passed;
    return (passed?.all ?? []).flatMap(({ via, origin, call }) =>
      passed && 'hash' in call ? [{ base: passed.server.relaying(via, origin).base, ...call.key, leaf: call.leaf }] : [],
    );
  }

  /**
   * Steps T1 to T4, once the signature has verified. They are taken once for each policy.
   *
   * @param {Trust} trust
   * @param {Resources} server
   * @param {number} arrival of the response, or of any of the stream's parts, of which the first counts
   */
  async check(trust, server, arrival) {
    const { policy } = trust;
    const before = this.#passed;
    if (before?.policy === policy) {
      return before.all;
    }
    const now = before?.now ?? arrival;
    const { listed, overflowed } = parseSources(this.#field);
    const judged = listed.map((source, i) => {
      const resources = server.relaying(source.via, source.origin);
      const key = before?.all[i].key;
      return withKey(policy, source, key ? again(trust, resources, key) : anew(trust, resources, source, now));
    });
    const all = requirePassed(policy, this.#route, await Promise.all(judged), overflowed);
    this.#passed = { policy, all, server, now };
    return all;
  }

  /**
   * Step T5.
   *
   * @param {Trust} trust
   * @param {Resources} server
   * @param {number} arrival
   * @param {FetchSeal} fetch
   */
  async seal(trust, server, arrival, fetch) {
    const { policy } = trust;
    if (this.#sealed?.policy === policy) {
      return this.#sealed.all;
    }
    const judged = (await this.check(trust, server, arrival)).map((source, i) =>
      withSeal(source, async ({ key, leaf }) => {
        const resources = server.relaying(source.via, source.origin);
        const where = { run: key.run, leaf, key: source.key };
        const seal = (this.#seals[i] ??= await fetch(resources, where, this.#passed?.now ?? arrival));
        return seal.epoch.policy === policy ? seal : { ...seal, epoch: await recheck(trust, resources, seal.epoch) };
      }),
    );
    const all = requirePassed(policy, this.#route, await Promise.all(judged));
    this.#sealed = { policy, all };
    return all;
  }
}

/**
 * @param {Trust} trust
 * @param {Resources} resources
 * @param {Listed} source
 * @param {number} now
 * @returns {KeyStep}
 */
function anew(trust, resources, source, now) {
  return ({ id }, show) => {
    const proving = trust.sourceKey(resources, id, now).catch((failure) => {
      if (failure.epoch) {
        show(failure.epoch);
      }
      throw failure;
    });
    return 'hash' in source.call ? proving : within(NAMING_TIMEOUT, () => 'no key proof came', () => proving);
  };
}

/**
 * @param {Trust} trust
 * @param {Resources} resources
 * @param {ProvedKey} key that has passed an earlier policy
 * @returns {KeyStep}
 */
function again(trust, resources, { leaf, epoch }) {
  return async (_, show) => {
    show(epoch.claimed);
    return new ProvedKey(leaf, (await recheck(trust, resources, epoch)).requireSpeaksFor(resources.signedOrigin));
  };
}

/**
 * Its age was settled when it came.
 *
 * @param {Trust} trust
 * @param {Resources} resources
 * @param {CheckedEpoch} epoch
 */
function recheck(trust, resources, { claimed }) {
  return trust.check(claimed, Date.now(), resources);
}
