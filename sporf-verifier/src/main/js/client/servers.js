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

/** Tells from each verdict how its server stands, for the origins that the application has asked about. */
export class Servers {
  #verifier;
  /** @type {Map<string, { server: Server, standing: Standing, isWatched?: boolean }>} */
  #known = new Map();

  /** @param {Verifier} verifier */
  constructor(verifier) {
    this.#verifier = verifier;
  }

  /** @param {string | URL} url */
  at(url) {
    const { origin } = new URL(url, globalThis.location?.href);
    /** @type {{ server: Server, standing: Standing }} */
    const known = this.#known.get(origin) ?? { server: new Server(() => known.standing), standing: { state: 'ok' } };
    this.#known.set(origin, known);
    return known.server;
  }

  /** @param {Proof} proof that has just changed */
  note({ state, error, details }) {
    const origin = [...this.#known.keys()].find((each) => details.url.startsWith(`${each}/`));
    if (!origin) {
      return;
    }
    const isDoubted = this.#isDoubted(origin);
    if (!error) {
      // A seal is of a response from before, and so says nothing of whether the server still answers.
      if (state === 'provisional' && !isDoubted) {
        this.#set(origin, { state: 'ok' });
      }
    } else if (error.kind === 'rejected' && (isDoubted || isBlamedByTheProxy(error))) {
      this.#set(origin, { state: 'rejected', error });
    } else if (error.kind === 'network' || (error.kind === 'unavailable' && error.cause instanceof Unreachable)) {
      this.#set(origin, { state: 'unavailable', error });
    }
  }

  /**
   * @param {string} origin
   * @param {Standing} standing
   */
  #set(origin, standing) {
    const known = this.#known.get(origin);
    if (!known) {
      return;
    }
    const isNew = standing.state !== known.standing.state;
    known.standing = standing;
    if (!known.isWatched && this.#isDoubted(origin)) {
      known.isWatched = true;
      this.#watch(origin).finally(() => (known.isWatched = false));
    }
    if (isNew) {
      known.server.dispatchEvent(new Event('change'));
    }
  }

  /**
   * A page that asks for nothing must still learn that its server is allowed again.
   *
   * @param {string} origin
   */
  async #watch(origin) {
    for (let wait = FIRST_PAUSE; ; wait = Math.min(2 * wait, LONGEST_PAUSE)) {
      await new Promise((resolve) => inBackground(wait, () => resolve(undefined)));
      const looks = this.#isDoubted(origin);
      try {
        await this.#verifier.requireAllowed(origin);
        if (looks || this.#known.get(origin)?.standing.state === 'rejected') {
          this.#set(origin, { state: 'ok' });
        }
        return;
      } catch (failure) {
        const progress = begin({ method: 'GET', url: `${origin}/` }, (_, proof) => this.note(proof));
        end(progress, failure, { sent: false });
      }
    }
  }

  /** @param {string} origin */
  #isDoubted(origin) {
    return this.#verifier.policies.doubts.of(origin) !== undefined;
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
