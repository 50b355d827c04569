/** @import { SourceVerdict } from '../sources/tree.js' */
/** @import { Verdict } from '../verifier/verdict.js' */

/** @typedef {'rejected' | 'unavailable' | 'expired' | 'network' | 'policy'} Kind */

/** Why there is no verified response, or no seal. */
export class SporfError extends Error {
  /**
   * @param {Kind} kind
   * @param {string} message
   * @param {{ sent: boolean, verdict?: Verdict, request?: Request, status?: number, cause?: unknown }} facts
   */
  constructor(kind, message, { sent, verdict, request, status, cause }) {
    super(message, cause === undefined ? {} : { cause });
    this.name = 'SporfError';
    this.kind = kind;
    /** Whether the server may have got the request. */
    this.sent = sent;
    this.verdict = verdict;
    /** A held request that was never sent, handed back. */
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

/** @param {unknown} failure */
export function messageOf(failure) {
  return failure instanceof Error ? failure.message : String(failure);
}
