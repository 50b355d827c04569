// The option `timeout`, which bounds the wait for a response's head, and then for its body.

import { readBody } from './body.js';
import { Outage, Unreachable } from './error.js';
import { NetworkFailure } from './outcome.js';
import { within } from './waiting.js';

/** @import { Settings } from './options.js' */

/**
 * @param {Settings} settings
 * @param {Request} request
 * @param {number} timeout
 */
export function sendInTime(settings, request, timeout) {
  const { referrer, referrerPolicy } = request; // Any change would reset these.
  return inTime(timeout, request.signal, (signal) =>
    settings.fetch(request, signal === request.signal ? undefined : { referrer, referrerPolicy, signal }),
  );
}

/**
 * @param {Settings} settings
 * @param {Response} response
 * @param {AbortSignal} signal
 * @param {number} timeout
 */
export function readInTime(settings, response, signal, timeout) {
  return inTime(timeout, signal, (either) => readBody(response, settings.maxBodySize, "the response's body", either));
}

/**
 * @template T
 * @param {number} timeout
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<T>} task
 */
async function inTime(timeout, signal, task) {
  const late = () => `the timeout of ${timeout / 1000} s passed`;
  try {
    return await (timeout === Infinity
      ? task(signal)
      : within(timeout, late, (deadline) => task(AbortSignal.any([signal, deadline]))));
  } catch (failure) {
    throw failure instanceof Outage && !(failure instanceof Unreachable) ? failure : new NetworkFailure(failure);
  }
}
