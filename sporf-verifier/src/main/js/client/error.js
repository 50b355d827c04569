/** @import { SourceVerdict } from '../sources/tree.js' */
/** @import { Verdict } from '../verifier/verdict.js' */

/** @typedef {'rejected' | 'unavailable' | 'expired' | 'network' | 'policy'} Kind */
/** @typedef {'rejected' | 'unavailable' | 'refused'} ProxyVerdict */

/**
 * What became of a request.
 *
 * @typedef {{ sent: boolean, delivered?: boolean, request?: Request, status?: number, proxy?: ProxyVerdict }} Facts
 */

/** Why there is no verified response, or no seal. */
export class SporfError extends Error {
  /**
   * @param {Kind} kind
   * @param {string} message
   * @param {Facts & { verdict?: Verdict, cause?: unknown }} facts
   */
  constructor(kind, message, { sent, delivered, verdict, request, status, proxy, cause }) {
    super(message, cause === undefined ? {} : { cause });
    this.name = 'SporfError';
    this.kind = kind;
    /** Whether the server may have got the request. */
    this.sent = sent;
    /**
     * Only the server's signed answer shows that a request was delivered.
     *
     * @type {'unsent' | 'unknown' | 'delivered'}
     */
    this.delivery = sent ? (delivered ? 'delivered' : 'unknown') : 'unsent';
    /** What the user's own proxy said, if it answered in the server's place. */
    this.proxy = proxy;
    this.verdict = verdict;
    /** A request that was held back and never sent, handed back. */
    this.request = request;
    /** The status of a response that was not verified. It is a hint, and may be forged. */
    this.status = status;
  }
}

/** Something could not be fetched. That is no verdict on the server, and never a pass. */
export class Outage extends Error {
  /** As far as they were judged. @type {SourceVerdict[]} */
  sources = [];

  /**
   * @param {string} message
   * @param {{ status?: number, cause?: unknown }} [facts] the status with which a proof was refused
   */
  constructor(message, { status, cause } = {}) {
    super(message, cause === undefined ? {} : { cause });
    this.status = status;
  }
}

/** Nothing came in time, or only the word of a gateway that it has no server. */
export class Unreachable extends Outage {}

/**
 * A failure that knows better than its catcher what became of the request.
 *
 * @param {Error} failure
 * @param {Facts} facts
 */
export function knowing(failure, facts) {
  return Object.assign(failure, { facts });
}

/** @param {unknown} failure */
export function messageOf(failure) {
  return failure instanceof Error ? failure.message : String(failure);
}
