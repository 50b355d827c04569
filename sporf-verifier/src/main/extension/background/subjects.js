import { Cache } from '../../js/client/cache.js';
import { Rejection } from '../../js/wire/rejection.js';
import { printable } from '../../js/wire/text.js';

/** @import { Credentials } from './credentials.js' */

/**
 * A request, and how many sign-ins there may have been before it left.
 *
 * @typedef {{ target: string, mayChangeState: boolean, credentials: Credentials, signIns: number }} Asked
 */

const REMEMBERED = 4096;

/**
 * Whom a site's responses may be for. Binding shows that the credentials arrived, but a hop can add a field that no one
 * watches. So the same credentials must go on naming the same user. A response for no one always passes, since a
 * site's public parts all are. The local proxy's `Subjects` has the same rules.
 */
export class Subjects {
  /** Null once that user may have signed out. @type {Cache<string | null>} */
  #users = new Cache(REMEMBERED);
  /**
   * Credentials that have named no one since the last sign-in: at one path, or anywhere if given to no one.
   *
   * @type {Cache<true>}
   */
  #anonymous = new Cache(REMEMBERED);
  #signIns = 0;
  /** @type {string | undefined} */
  #accepted;
  /** Whom the newest response that was refused was for. @type {string | undefined} */
  stranger;

  /**
   * @param {string} target the path and the query
   * @param {boolean} mayChangeState
   * @param {Credentials} credentials
   * @returns {Asked}
   */
  ask(target, mayChangeState, credentials) {
    return { target, mayChangeState, credentials, signIns: this.#signIns };
  }

  /**
   * Takes what a signed response says, and rejects it if it is for a user whom the client did not ask to be.
   *
   * @param {Asked} asked
   * @param {number} status
   * @param {string[]} setCookies
   * @param {string} [subject]
   */
  check({ target, mayChangeState, credentials: sent, signIns }, status, setCookies, subject) {
    // A form may, and so may the end of a sign-in elsewhere, which comes with a code or leads on.
    const maySignIn = mayChangeState || (setCookies.length > 0 && (target.includes('?') || Math.floor(status / 100) === 3));
    const next = sent.with(setCookies);
    const key = sent.digest();
    const atItsPath = sent.digest(target.split('?')[0]);
    const known = this.#users.get(key) ?? undefined;
    const isNoOnes = sent.isEmpty || this.#anonymous.get(key);
    if (subject !== undefined) {
      const isNewSession = maySignIn && !next.includes(sent);
      if (known !== undefined && known !== subject && !isNewSession) {
        this.#requireAccepted(subject, `the same credentials were "${printable(known)}"'s, who has not signed out`);
      } else if (known === undefined && !maySignIn && (isNoOnes || this.#anonymous.get(atItsPath))) {
        this.#requireAccepted(subject, 'you have not signed in');
      }
      // A sign-in names its user by what is in its body or its URL, so its cookies are not yet that user's.
      if (!isNewSession && (known !== undefined || !maySignIn || sent.hasAuthorization)) {
        this.#users.set(key, subject);
        this.#users.set(next.digest(), subject);
      }
    } else if (maySignIn) {
      this.#users.set(key, null);
    } else if (known === undefined && signIns === this.#signIns) {
      this.#anonymous.set(atItsPath, true);
      if (isNoOnes) {
        this.#anonymous.set(next.digest(), true);
      }
    }
    if (maySignIn) {
      this.#signIns++;
      this.#anonymous = new Cache(REMEMBERED);
    }
  }

  /** @param {string} name of the person at this browser, whom a gateway or a certificate may name at any time */
  accept(name) {
    this.#accepted = name;
    this.stranger = undefined;
  }

  /**
   * @param {string} subject
   * @param {string} objection
   */
  #requireAccepted(subject, objection) {
    if (subject !== this.#accepted) {
      this.stranger = subject;
      throw new Rejection(
        'wrong-subject',
        `the response was made for "${printable(subject)}", but ${objection}. If that is you, say so in the toolbar button`,
      );
    }
  }
}
