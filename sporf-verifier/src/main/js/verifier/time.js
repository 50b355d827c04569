// Times are in Unix milliseconds.

/** How far a time may lie past the verifier's own clock, which may be a little slow. */
export const SLOW_CLOCK_ALLOWANCE = 5000;

/**
 * Whether a time has yet to come. Whatever bears it would stay fresh for too long.
 *
 * @param {number} time
 * @param {number} present by the verifier's own clock
 */
export function isAhead(time, present) {
  return time - present > SLOW_CLOCK_ALLOWANCE;
}

/**
 * Whether a time is neither too old nor ahead.
 *
 * @param {number} time
 * @param {number} now
 * @param {number} maxAge
 */
export function isTimely(time, now, maxAge) {
  return now - time <= maxAge && !isAhead(time, now);
}
