/** @import { Verdict } from '../verifier/verdict.js' */
/** @import { SporfError } from './error.js' */

/** @typedef {'provisional' | 'sealed' | 'rejected' | 'unavailable'} State */

/**
 * What a verified response rests on. Without one, only the method and the URL are known.
 *
 * @typedef {object} Details
 * @property {string} method
 * @property {string} url
 * @property {string} [subject] for whom the server made the response
 * @property {Record<string, string>} [fields] the response's fields that were verified: covered or bound
 * @property {string} [timeMachine]
 * @property {{ ima?: number, application?: number }} [measurements] how many entries of each log were appraised
 * @property {number[]} [pcrs] the PCRs that were appraised
 */

/** @typedef {{ verdict: Verdict, details: Details, error?: SporfError }} Standing */
/** @typedef {(verdict: Verdict, proof: Proof) => void} Listener */

/** How far one response has been verified. It fires `change`. */
export class Proof extends EventTarget {
  #standing;
  #sealed;

  /**
   * @param {() => Standing} standing
   * @param {Promise<Verdict>} sealed
   */
  constructor(standing, sealed) {
    super();
    this.#standing = standing;
    this.#sealed = sealed;
  }

  /** @returns {State} */
  get state() {
    return this.verdict.verdict;
  }

  /** Whether the proof is unavailable for good. */
  get expired() {
    return this.state === 'unavailable' && this.error !== undefined;
  }

  /** Resolves on the seal, and rejects on rejection or expiry. */
  get sealed() {
    return this.#sealed;
  }

  get verdict() {
    return this.#standing().verdict;
  }

  get details() {
    return this.#standing().details;
  }

  /** What `sealed` has rejected with, if it has. */
  get error() {
    return this.#standing().error;
  }
}

/** The side of a proof that moves it on, which the application never gets. */
export class Progress {
  /** @type {Standing} */
  #standing;
  #listener;
  #reported = false;
  /** @type {(verdict: Verdict) => void} */
  #resolve = () => {};
  /** @type {(error: SporfError) => void} */
  #reject = () => {};

  /**
   * @param {Verdict} verdict what stands until the first report
   * @param {Details} details
   * @param {Listener} [listener]
   */
  constructor(verdict, details, listener) {
    this.#standing = { verdict, details };
    this.#listener = listener;
    /** @type {Promise<Verdict>} */
    const sealed = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    sealed.catch(() => {}); // Nobody has to wait for a seal.
    this.proof = new Proof(() => this.#standing, sealed);
  }

  /**
   * @param {Verdict} verdict
   * @param {Partial<Details>} [details]
   */
  report(verdict, details) {
    const changed = !this.#reported || verdict.verdict !== this.proof.state;
    this.#standing = { verdict, details: { ...this.#standing.details, ...details } };
    if (verdict.verdict === 'sealed') {
      this.#resolve(verdict);
    }
    if (changed) {
      this.#announce();
    }
  }

  /**
   * Ends the proof without a seal.
   *
   * @param {Verdict} verdict
   * @param {SporfError} error
   */
  fail(verdict, error) {
    this.#standing = { verdict, details: this.#standing.details, error };
    this.#reject(error);
    this.#announce();
  }

  #announce() {
    this.#reported = true;
    this.proof.dispatchEvent(new Event('change'));
    this.#tellListener().catch((failure) => console.error('sporf: onVerdict failed', failure));
  }

  async #tellListener() {
    await this.#listener?.(this.proof.verdict, this.proof);
  }
}
