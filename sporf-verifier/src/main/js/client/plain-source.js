import { parsePolicy, PolicyError } from '../policy/policy.js';
import { messageOf } from './error.js';
import { Paced, within } from './waiting.js';

/**
 * @import { Policy } from '../policy/policy.js'
 * @import { PolicySource } from './policies.js'
 */

const LOAD_TIMEOUT = 30_000;
const RELOAD_GAP = 2000;

/** A policy that the caller vouches for, and that a loader can replace. */
export class PlainSource {
  #source;
  /** @type {Promise<Policy> | undefined} */
  #current;
  /** @type {string | undefined} */
  #text;
  #reload = new Paced(RELOAD_GAP, () => this.#replace());
  /** Why the last reload was of no use. @type {string | undefined} */
  problem;

  /** @param {PolicySource} source */
  constructor(source) {
    this.#source = source;
  }

  current() {
    this.#current ??= this.#load()
      .then((text) => this.#adopt(text))
      .catch((failure) => {
        this.#current = undefined;
        throw failure;
      });
    return this.#current;
  }

  async refresh() {
    if (typeof this.#source === 'function') {
      this.problem = await this.#reload.run().then(() => undefined, messageOf);
    }
  }

  /** The same policy again keeps all that has passed it. */
  async #replace() {
    const text = await this.#load();
    if (text !== this.#text) {
      this.#current = Promise.resolve(await this.#adopt(text));
    }
  }

  /** @param {string} text */
  async #adopt(text) {
    const policy = await parsePolicy(text);
    this.#text = text;
    return policy;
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
