import { parsePolicy, PolicyError } from '../policy/policy.js';
import { Rejection } from '../wire/rejection.js';
import { messageOf } from './error.js';
import { Trust } from './trust.js';
import { Paced, within } from './waiting.js';

/** @import { Clock } from './clock.js' */

/** @typedef {object | string | (() => object | string | Promise<object | string>)} PolicySource */

const LOAD_TIMEOUT = 30_000;
const RELOAD_GAP = 2000;

/** The reasons that a release can cause, and its policy cure. */
const CURABLE = ['unknown-machine', 'pcr-not-allowed', 'measurement-not-allowed', 'measurement-missing'];

/** The policy in force, which a loader can replace. */
export class Policies {
  #source;
  #clock;
  /** @type {Promise<Trust> | undefined} */
  #current;
  /** @type {string | undefined} */
  #text;
  #reload = new Paced(RELOAD_GAP, () => this.#replace());

  /**
   * @param {PolicySource} source
   * @param {Clock} clock
   */
  constructor(source, clock) {
    this.#source = source;
    this.#clock = clock;
  }

  /** Loads the policy on first use. After a failure, which is a {@link PolicyError}, the next use tries again. */
  current() {
    this.#current ??= this.#load()
      .then((text) => this.#adopt(text))
      .catch((failure) => {
        this.#current = undefined;
        throw failure;
      });
    return this.#current;
  }

  /**
   * Takes a step under a policy. If a release could be why it fails, it is taken again under the loader's newest.
   *
   * @template T
   * @param {Trust} trust
   * @param {(trust: Trust) => Promise<T>} step
   * @returns {Promise<T>}
   */
  async apply(trust, step) {
    try {
      return await step(trust);
    } catch (failure) {
      if (typeof this.#source !== 'function' || !(failure instanceof Rejection) || !CURABLE.includes(failure.reason)) {
        throw failure;
      }
      const newer = await this.#newerThan(trust).catch((cause) => {
        throw new Rejection(failure.reason, `${failure.detail}. A newer policy was asked for. ${messageOf(cause)}`);
      });
      if (newer === trust) {
        throw failure;
      }
      return step(newer);
    }
  }

  /** @param {Trust} trust */
  async #newerThan(trust) {
    const current = await this.current();
    return current === trust ? this.#reload.run() : current;
  }

  /** The same policy again keeps all that has passed it. */
  async #replace() {
    const text = await this.#load();
    if (text !== this.#text) {
      this.#current = Promise.resolve(await this.#adopt(text));
    }
    return this.current();
  }

  /** @param {string} text */
  async #adopt(text) {
    const trust = new Trust(await parsePolicy(text), this.#clock);
    this.#text = text;
    return trust;
  }

  async #load() {
    const source = this.#source;
    const late = () => `its loader did not answer within ${LOAD_TIMEOUT / 1000} s`;
    try {
      const policy = typeof source === 'function' ? await within(LOAD_TIMEOUT, late, async () => source()) : source;
      return typeof policy === 'string' ? policy : JSON.stringify(policy ?? null);
    } catch (cause) {
      throw Object.assign(new PolicyError(messageOf(cause)), { cause });
    }
  }
}
