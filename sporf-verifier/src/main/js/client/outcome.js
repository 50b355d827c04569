// How the end of a step becomes a proof's state and the application's error.

import { PolicyError } from '../policy/policy.js';
import { failed } from '../verifier/verdict.js';
import { Rejection } from '../wire/rejection.js';
import { messageOf, Outage, SporfError, Unreachable } from './error.js';
import { Progress } from './proof.js';
import { pause } from './waiting.js';

/**
 * @import { Facts, Kind } from './error.js'
 * @import { Listener } from './proof.js'
 * @import { Provisional } from './verifier.js'
 */

const FIRST_PAUSE = 1000;
const LONGEST_PAUSE = 8000;

/** How long a seal is asked for. By default, a server forgets it after one minute. */
const PATIENCE = 300_000;

/** The request or its response was lost on the way. */
export class NetworkFailure extends Error {
  /** @param {unknown} cause */
  constructor(cause) {
    const causes = 'The network or CORS failed, or the browser itself found that the body does not match its digest';
    super(`no response came (${messageOf(cause)})${cause instanceof Unreachable ? '' : `. ${causes}`}`, { cause });
  }
}

/**
 * @param {{ method: string, url: string }} request
 * @param {Listener} [listener]
 */
export function begin({ method, url }, listener) {
  return new Progress(failed('unavailable', null, 'the response has not been checked yet'), { method, url }, listener);
}

/**
 * Ends a proof, and gives the error that says why.
 *
 * @param {Progress} progress
 * @param {unknown} failure
 * @param {Facts} facts
 * @param {Kind} [kind]
 */
export function end(progress, failure, facts, kind = kindOf(failure)) {
  const verdict =
    failure instanceof Rejection
      ? failed('rejected', failure.reason, failure.detail, failure.sources)
      : failed('unavailable', kind === 'expired' ? 'expired' : null, messageOf(failure), sourcesOf(failure));
  const message = `${verdict.reason ?? kind}: ${verdict.detail}`;
  const cause = failure instanceof Error ? (failure.cause ?? failure) : failure;
  const error = new SporfError(kind, message, { ...facts, ...Object(failure).facts, verdict, cause });
  progress.fail(verdict, error);
  return error;
}

/**
 * Reports a response as provisional, and asks for its seal until that comes, is rejected or can no longer come.
 *
 * @param {Progress} progress
 * @param {Provisional} provisional
 */
export async function pursueSeal(progress, { verdict, details, maxAge, seal }) {
  progress.report(verdict, details);
  const since = Date.now();
  for (let wait = FIRST_PAUSE; ; wait = Math.min(2 * wait, LONGEST_PAUSE)) {
    const age = Date.now() - since; // Before the attempt, so that one follows every sleep.
    try {
      const sealed = await seal();
      progress.report(sealed.verdict, sealed.details);
      return;
    } catch (failure) {
      if (failure instanceof Rejection || isLost(failure, age, maxAge)) {
        const kind = failure instanceof Rejection ? 'rejected' : 'expired';
        end(progress, failure, { sent: true, delivered: true }, kind);
        return;
      }
      progress.report(failed('unavailable', null, messageOf(failure), sourcesOf(failure)));
    }
    await pause(wait);
  }
}

/** @param {unknown} failure */
function sourcesOf(failure) {
  return failure instanceof Outage ? failure.sources : [];
}

/**
 * A run that is unknown at first may only be so to one node; one that stays unknown has ended.
 *
 * @param {unknown} failure
 * @param {number} age
 * @param {number} maxAge
 */
function isLost(failure, age, maxAge) {
  const status = failure instanceof Outage ? failure.status : undefined;
  return status === 410 || (status === 404 && age > maxAge) || age > PATIENCE;
}

/**
 * @param {unknown} failure
 * @returns {Kind}
 */
function kindOf(failure) {
  if (failure instanceof Rejection) {
    return 'rejected';
  } else if (failure instanceof PolicyError) {
    return 'policy';
  } else if (failure instanceof NetworkFailure) {
    return 'network';
  }
  return failure instanceof Outage && failure.status === 410 ? 'expired' : 'unavailable';
}
