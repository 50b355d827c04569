import { Unreachable } from './error.js';
import { begin, end } from './outcome.js';
import { CURABLE } from './policies.js';
import { inBackground } from './waiting.js';

/**
 * @import { SporfError } from './error.js'
 * @import { Proof } from './proof.js'
 * @import { Verifier } from './verifier.js'
 */

/** @typedef {{ state: 'ok' | 'unavailable' | 'rejected', error?: SporfError }} Standing */

const FIRST_PAUSE = 1000;
const LONGEST_PAUSE = 8000;

/** What is known of the server at one origin. It fires `change`. */
export class Server extends EventTarget {
  #standing;

  /** @param {() => Standing} standing */
  constructor(standing) {
    super();
    this.#standing = standing;
  }

  /** It is `ok` until there is a reason to say otherwise. */
  get state() {
    return this.#standing().state;
  }

  /** That reason. */
  get error() {
    return this.#standing().error;
  }
}

/** Tells from each verdict how the server at one origin stands. */
export class Observer {
  #origin;
  #verifier;
  #isWatching = false;
  /** @type {Standing} */
  #standing = { state: 'ok' };
  server = new Server(() => this.#standing);

  /**
   * @param {string} origin
   * @param {Verifier} verifier
   */
  constructor(origin, verifier) {
    this.#origin = origin;
    this.#verifier = verifier;
  }

  /** @param {Proof} proof that has just changed, of any origin */
  note({ state, error, details }) {
    if (!details.url.startsWith(`${this.#origin}/`)) {
      return;
    } else if (!error) {
      // A seal is of a response from before, and so says nothing of whether the server still answers.
      if (state === 'provisional' && !this.#isDoubted()) {
        this.#set('ok');
      }
    } else if (error.kind === 'rejected' && (this.#isDoubted() || isBlamedByTheProxy(error))) {
      this.#set('rejected', error);
    } else if (error.kind === 'network' || (error.kind === 'unavailable' && error.cause instanceof Unreachable)) {
      this.#set('unavailable', error);
    }
  }

  /**
   * @param {Standing['state']} state
   * @param {SporfError} [error]
   */
  #set(state, error) {
    const changed = state !== this.#standing.state;
    this.#standing = { state, error };
    if (!this.#isWatching && this.#isDoubted()) {
      this.#watch(FIRST_PAUSE);
    }
    if (changed) {
      this.server.dispatchEvent(new Event('change'));
    }
  }

  /**
   * A page that asks for nothing must still learn that its server is allowed again.
   *
   * @param {number} wait
   */
  #watch(wait) {
    this.#isWatching = true;
    inBackground(wait, async () => {
      const isNews = this.#isDoubted() || this.#standing.state === 'rejected';
      try {
        await this.#verifier.requireAllowed(this.#origin);
        this.#isWatching = false;
        if (isNews) {
          this.#set('ok');
        }
      } catch (failure) {
        const progress = begin({ method: 'GET', url: `${this.#origin}/` });
        end(progress, failure, { sent: false });
        this.note(progress.proof);
        this.#watch(Math.min(2 * wait, LONGEST_PAUSE));
      }
    });
  }

  #isDoubted() {
    return this.#verifier.policies.doubts.of(this.#origin);
  }
}

/**
 * The proxy has a policy of its own, and names only the reason.
 *
 * @param {SporfError} error
 */
function isBlamedByTheProxy({ proxy, verdict }) {
  return proxy === 'rejected' && [...CURABLE, 'revoked'].includes(verdict?.reason ?? '');
}
