import { Clock } from '../../js/client/clock.js';
import { readOptions } from '../../js/client/options.js';
import { Policies } from '../../js/client/policies.js';
import { isFieldName } from '../../js/http/binding.js';
import { PolicyError } from '../../js/policy/policy.js';
import { MEMORY } from './memory.js';
import { Site } from './site.js';

/**
 * `policy` is JSON text or, with a publisher, the URL of a signed policy.
 *
 * @typedef {{ policy: string, publisher?: string, threshold?: number, mode: 'block' | 'warn', exempt?: string[],
 *   release?: string, minRelease?: string }} Setting
 */

/** The origins that have a policy. Each is one item of the extension's storage. */
export class Sites {
  /** @type {Map<string, Site>} */
  #sites = new Map();

  /** Every request waits for this, since until then any origin may have a policy. */
  loaded = browser.storage.local.get().then((stored) => {
    const settings = Object.entries(stored).filter(([name]) => /^https?:/.test(name));
    settings.forEach(([origin, setting]) => this.#sites.set(origin, new Site(origin, setting)));
  });

  /** @param {string} url a WebSocket's counts as its HTTP origin's */
  of(url) {
    return this.#sites.get(new URL(url.replace(/^ws/, 'http')).origin);
  }

  all() {
    return [...this.#sites.values()].sort((one, other) => one.origin.localeCompare(other.origin));
  }

  /**
   * Gives an origin a policy, or another one. What is refused changes nothing.
   *
   * @param {string} address as the user typed it
   * @param {Setting} setting
   * @param {boolean} replaceDamaged whether to go on if what is stored under its pin is damaged
   */
  async put(address, setting, replaceDamaged) {
    const origin = originOf(address);
    const { policy, publisher, threshold, release, minRelease } = setting;
    const memory = replaceDamaged ? { ...MEMORY, remedy: undefined } : MEMORY;
    const trial = new Policies(readOptions({ policy, publisher, threshold, release, minRelease }), new Clock(), memory);
    const trust = await trial.current().finally(() => trial.follower?.rest());
    if (trial.follower?.problem) {
      throw new PolicyError(trial.follower.problem); // Or what is remembered would hide a wrong URL.
    }
    requireSpeaker(trust.policy, origin);
    const odd = setting.exempt?.find((name) => !isFieldName(name));
    if (odd !== undefined) {
      throw new Error(`"${odd}" is not the name of a field`);
    }
    return this.#store(origin, setting);
  }

  /**
   * Needs no policy in force, since that is when one would rather be warned.
   *
   * @param {string} origin
   * @param {Setting['mode']} mode
   */
  async setMode(origin, mode) {
    const site = this.#sites.get(origin);
    if (!site) {
      throw new Error(`${origin} has no policy`);
    }
    return this.#store(origin, { ...site.setting, mode });
  }

  /**
   * @param {string} origin
   * @param {Setting} setting
   */
  async #store(origin, setting) {
    await browser.storage.local.set({ [origin]: setting });
    this.#sites.get(origin)?.verifier.policies.follower?.rest();
    const site = new Site(origin, setting);
    this.#sites.set(origin, site);
    await site.purged;
    await site.sweepAll();
    return origin;
  }

  /** @param {string} origin */
  async remove(origin) {
    await browser.storage.local.remove(origin);
    this.#sites.get(origin)?.verifier.policies.follower?.rest();
    this.#sites.delete(origin);
  }
}

/** @param {string} address */
function originOf(address) {
  const url = URL.parse(address.trim());
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Error(`"${address}" is not an address that begins with https:// or http://`);
  }
  return url.origin;
}

/**
 * Otherwise the policy is another site's, and would block every page.
 *
 * @param {import('../../js/policy/policy.js').Policy} policy
 * @param {string} origin
 */
function requireSpeaker({ machines, issuers }, origin) {
  const servers = [...machines.filter(({ role }) => role === 'web'), ...issuers];
  if (!servers.some(({ origins }) => origins?.includes(origin) ?? true)) {
    const named = [...new Set(servers.flatMap(({ origins }) => origins ?? []))].join(', ') || 'no origin';
    throw new PolicyError(`none of its web servers may speak for ${origin}. They speak for ${named}`);
  }
}
