/**
 * @import { Epoch } from '../proof/proofs.js'
 * @import { SourceVerdict } from '../sources/tree.js'
 */

/**
 * @typedef {'malformed' | 'unsigned' | 'not-covered' | 'digest-mismatch' | 'unknown-machine' | 'bad-quote'
 *   | 'pcr-not-allowed' | 'log-mismatch' | 'measurement-not-allowed' | 'measurement-missing' | 'stale'
 *   | 'wrong-origin' | 'not-included' | 'scheme-not-allowed' | 'bad-signature' | 'wrong-subject'
 *   | 'wrong-request' | 'wrong-run' | 'wrong-release' | 'out-of-order' | 'revoked'
 *   | 'lower-sequence' | 'reused-sequence' | 'wrong-publisher' | 'policy-expired'
 *   | 'source-missing' | 'source-rejected'} Reason
 */

/** A check that failed. Every step throws one, so there is no result to ignore. */
export class Rejection extends Error {
  /** As far as they were judged. @type {SourceVerdict[]} */
  sources = [];
  /** Of the key proof that was fetched and failed. @type {Epoch | undefined} */
  epoch;

  /**
   * @param {Reason} reason
   * @param {string} detail what failed and what to do about it, for people
   */
  constructor(reason, detail) {
    super(`${reason}: ${detail}`);
    this.name = 'Rejection';
    this.reason = reason;
    this.detail = detail;
  }

  /**
   * The same rejection, in more words.
   *
   * @param {string} note
   */
  adding(note) {
    return Object.assign(new Rejection(this.reason, `${this.detail}. ${note}`), { sources: this.sources });
  }
}

/** @param {string} detail */
export function malformed(detail) {
  return new Rejection('malformed', detail);
}

/**
 * The same failure, with the place where it happened. Any other error is left as it is.
 *
 * @param {unknown} error
 * @param {string} place
 */
export function located(error, place) {
  return error instanceof Rejection && error.reason === 'malformed' ? malformed(`${place}: ${error.detail}`) : error;
}

/**
 * Runs a parser, whose complaint gains a place.
 *
 * @template T
 * @param {string} place
 * @param {() => T} parse
 */
export function within(place, parse) {
  try {
    return parse();
  } catch (error) {
    throw located(error, place);
  }
}
